// Package parquet reads and writes tables in Apache Parquet.
//
// The file's structures, their Thrift coding and the unpacking of bits come from
// parquet-go's subpackages. Its root package is not used, for two reasons. It
// doubles the time to link a notebook's cell. And its decoders allocate whatever
// a count in the file declares, so that a few damaged bytes can end the program;
// here every count is checked first.
package parquet
