package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tnkit/tnkit/internal/lab/kernel"
	"github.com/tnkit/tnkit/internal/testutil"
)

func TestACellReadsAWorkbookWithoutLinkingItsLibrary(t *testing.T) {
	u, path := newUser(t), newNotebook(t, `%%
net := tnkit.Must(tnkit.Load("links.xlsx", tnkit.LoadOptions{}))
tnkit.Check(net.Save("links.parquet"))
fmt.Println(tnkit.Must(tnkit.Load("links.parquet", tnkit.LoadOptions{})).Labels())`)
	book := excelize.NewFile()
	testutil.Must(0, book.SetSheetRow("Sheet1", "A1", &[]any{"time", "source", "target"}))
	testutil.Must(0, book.SetSheetRow("Sheet1", "A2", &[]any{1, "ann", "bo"}))
	testutil.Must(0, book.SaveAs(filepath.Join(filepath.Dir(path), "links.xlsx")))
	u.tnkit("run", "--in-place", path)
	wantIn(t, readFile(t, path), "[ann bo]")

	list := exec.Command("go", append(append([]string{"list", "-deps"}, kernel.CellTags("")...), "./tnkit/...")...)
	list.Dir = testutil.Root(t)
	if strings.Contains(string(testutil.Must(list.Output())), "excelize") {
		t.Error("cells link excelize")
	}
}
