package netio

import "testing"

func TestHeadingsAreMatchedByTheirWords(t *testing.T) {
	const row, link = "|a,b,2019-02-08", "[2019-02-08 a>b 1]"
	var readings []reading
	for _, names := range []string{
		"from_address,to_address,block_timestamp", "SOURCE_SUBREDDIT,TARGET_SUBREDDIT,TIMESTAMP", "user_a,user_b,date",
		"Start Station ID,End Station ID,Start Date", "senderAccount,receiverAccount,transactionDate",
		"animal1,animal2,obs_date", "Seller,Buyer,Date of sale", "caller_id,callee_id,created_at", "ind_i,ind_j,Day",
		"origin_country,destination_country,ship date", "from_address,to,date", "fromaddress,toaddress,date",
		"PULocationID,DOLocationID,pickup_datetime", "Departure station id,Return station id,Departure",
		"lender,borrower,date", "iso_o,iso_d,date", "Actor,Recipient,date", "actor1,actor2,date",
	} {
		readings = append(readings, reading{names + row, Options{}, link})
	}
	checkReadings(t, append(readings, []reading{
		{
			"start station name,start station id,start station latitude,end station name,end station id," +
				"date|x,a,4.5,y,b,2019-02-08",
			Options{},
			link,
		},
		{"seller,buyer,date,head" + row + ",40", Options{}, link + `|"head"`},
		{"u,v,t,source_code|a,b,2019-02-08,x", Options{}, link},
		{"source,target,from,to|a,b,2019-02-08,2019-02-10", Options{Until: "to"}, "2/2/2"},
		{"user_a,user_b,date,source" + row + ",app", Options{}, `"source" and "user_a" could both be the source`},
		{
			"from_address,to_address,from_account,to_account,date|a,b,c,d,2019-02-08",
			Options{},
			"could both be the source",
		},
		{"from_id,to_id,date,source" + row + ",app", Options{}, `"source" and "from_id" could both be the source`},
		{"u,v,date,source" + row + ",app", Options{}, `"source" and "u" could both be the source`},
		{`Source,Target,timeset|a,b,"<[1.0, 3.0]>"`, Options{}, "GEXF"},
		{"Report of 2019|Wer,Wen,Wann" + row, Options{}, `the headings are "Wer", "Wen" and "Wann"|--source`},
		{"user_id,item_id,timestamp,state_label,features|0,0,5,0,0.1,0.2,0.3", Options{}, "[5 left 0>right 0 1]"},
		{"a1,a2,2019-02-08", Options{}, "no header|--columns"},
		{"who,whom,when,kg|a,b,2019-02-08,3", Options{Columns: "source,target,time", Weight: "kg"}, "a>b 3"},
	}...))
}

func TestAnotherColumnThatCouldBeTheTime(t *testing.T) {
	const asked = "could both be the time|--time"
	checkReadings(t, []reading{
		{"u,v,departure_date,arrival_date|a,b,2019-02-08,2019-02-09", Options{}, asked},
		{"u,v,hour,block_timestamp|a,b,5,1549620900", Options{}, asked},
		{"u,v,t,sent_on|a,b,5,2019-02-08", Options{}, asked},
		{"u,v,date,logged_at|a,b,2019-02-08,2019-02-08 10:15", Options{}, asked},
		{"u,v,t,timestamp|a,b,2019-03-08,2019-02-08", Options{}, asked},
		{"u,v,date,arrival_date|a,b,2019-02-08,2019-02-09", Options{}, asked},
		{"u,v,day,elapsed|a,b,30,0", Options{}, asked},
		{"u,v,time,step|a,b,1,9|a,b,2,5", Options{}, asked},
		{"u,v,time,step|a,b,1,5|a,b,2,9", Options{}, "[1 a>b 1; 2 a>b 1]|other_time_column"},
		{"u,v,day,birth_year,age_days|a,b,30,1971,5", Options{}, "[30 a>b 1]|doubts []"},
		{"u,v,week,day|a,b,5,1", Options{}, "split over|--time"},
		{"u,v,season,week|a,b,2019,17", Options{}, "split over|--time"},
		{"u,v,year,doy|a,b,2019,360", Options{}, "split over|--time"},
		{"u,v,day,time|a,b,Monday,10:00", Options{}, "split over|--time"},
		{
			"u,v,timestamp,day,hour,local_date|a,b,1549620900,8,10,08/02/2019",
			Options{Bin: "1d"},
			"[2019-02-08 a>b 1]|doubts []",
		},
		{"u,v,date,birth_date|a,b,2019-02-08,2017-01-05", Options{}, "[2019-02-08 a>b 1]|other_time_column"},
		{"u,v,day,elapsed_time|a,b,30,0", Options{Time: "day"}, "[30 a>b 1]|doubts []"},
	})
}

func TestUnusedEndsAndDurations(t *testing.T) {
	const end, length = "may give the end|--until", "may give the length|--duration"
	checkReadings(t, []reading{
		{"u,v,tstart,tend|a,b,1,5", Options{}, end},
		{"u,v,year,endyear|a,b,2001,2004", Options{}, end},
		{"u,v,date,expiry_date|a,b,2019-02-08,2019-03-08", Options{}, end},
		{"u,v,start_date,end_date|a,b,2019-02-08,", Options{}, end},
		{"u,v,start_year,end_year|a,b,2001,present|a,c,2001,2003", Options{}, end},
		{"u,v,start,end|a,b,1,present|a,c,1,3", Options{Until: "end", Bin: "1"}, "open_ends"},
		{"u,v,start,end|a,b,2019-02-08,9999-12-31|a,c,2019-02-09,2019-02-09", Options{Until: "end"}, "3/2/3|open_ends"},
		{"u,v,date,length_of_stay|a,b,2019-02-08,3", Options{}, length},
		{"u,v,date,days|a,b,2019-02-08,3", Options{}, length},
		{"u,v,date,duration|a,b,2019-02-08,2 days", Options{}, length},
		{"u,v,t,Length,weekend|a,b,1,60,0", Options{}, "[1 a>b 1]"},
		{"u,v,exit_date|a,b,2019-02-08", Options{}, "[2019-02-08 a>b 1]"},
		{"% sym unweighted|1 2 +1 1|1 2 -1 3", Options{Bin: "1"}, "[1 1>2 1; 2 1>2 1]"},
	})
}

func TestCodesOfTheCalendar(t *testing.T) {
	const short = "years of two digits|--time-unit"
	checkReadings(t, []reading{
		{"period,u,v|201951,a,b|201952,a,b|202001,a,b", Options{}, "2/3/3 of 1 week from 2019-12-16"},
		{"t,u,v|2019364,a,b|2019365,a,b|2020001,a,b", Options{}, "2/3/3 of 1 day from 2019-12-30"},
		{"day,u,v|2019001,a,b|2019004,a,b", Options{Bin: "2"}, "of 2 days"},
		{"quarter,u,v|201904,a,b|202001,a,b", Options{}, "2/2/2 of 3 months from 2019-10"},
		{"quarter,u,v|Q4 2019,a,b|Q1-2020,a,b", Options{}, "2/2/2 of 3 months from 2019-10"},
		{"month,u,v|Dec-19,a,b|Jan-20,a,b", Options{}, "2/2/2 of 1 month from 2019-12"},
		{"month,u,v|1911,a,b|1912,a,b|2001,a,b", Options{}, short},
		{"day,u,v|191230,a,b|191231,a,b|200101,a,b", Options{}, short},
		{"year,u,v|99,a,b|0,a,b", Options{}, short},
		{"time,u,v|43525,a,b|43526,a,b", Options{}, "2/2/2|day_numbers"},
		{"day,u,v|1,a,b|2,a,b|3,a,b", Options{Origin: "2020-03-27", Zone: "Europe/Amsterdam"}, "2/3/3 of 1 day"},
	})
}

func TestTimesInSeveralColumns(t *testing.T) {
	checkReadings(t, []reading{
		{"yr,Week No,u,v|2019,52,a,b|2020,1,a,b", Options{}, "2/2/2 of 1 week from 2019-12-23"},
		{"year,quarter,u,v|2019,Q4,a,b|2020,Q1,a,b", Options{}, "2/2/2 of 3 months from 2019-10"},
		{"date,hour,u,v|13/02/2019,9,a,b", Options{Bin: "1h"}, "[2019-02-13 09:00 a>b 1]"},
		{"date,hour,u,v|20190213,9,a,b", Options{Bin: "1h"}, "[2019-02-13 09:00 a>b 1]"},
		{"date,elapsed,u,v|2019-02-13,30:10:00,a,b", Options{}, "[2019-02-13 a>b 1]"},
		{"year,month,day,u,v|2019,12,31,a,b|2020,1,1,a,b", Options{}, "[2019-12-31 a>b 1; 2020-01-01 a>b 1]"},
		{"Year,Month,u,v|2019,Dec,a,b|2020,Jan,a,b", Options{}, "2/2/2 of 1 month from 2019-12"},
		{"year,week,u,v|2020,53,a,b|2021,1,a,b", Options{Time: "week"}, "2/2/2 of 1 week from 2020-12-28"},
		{"year,week,u,v|2019,0,a,b", Options{Time: "week"}, `"2019-W00" is not a date`},
		{"YEAR,MONTH,DAY_OF_MONTH,DAY_OF_WEEK,ORIGIN,DEST|2019,1,30,3,a,b", Options{}, "[2019-01-30 a>b 1]"},
		{"year,quarter,u,v|2019,4,a,b|2020,1,a,b", Options{}, "2/2/2 of 3 months from 2019-10"},
		{"year,month,u,v|2019,12,a,b|2020,1,a,b", Options{Time: "year"}, "[2019 a>b 1; 2020 a>b 1]"},
		{"year,month,day,hour,minute,u,v|2019,2,8,9,5,a,b", Options{Bin: "1m"}, "[2019-02-08 09:05 a>b 1]"},
		{"year,month,day,time,u,v|2019,2,8,9:05,a,b", Options{Bin: "1m"}, "[2019-02-08 09:05 a>b 1]"},
		{"call_date,call_time,u,v|2019-02-08,9:05,a,b", Options{Bin: "1m"}, "[2019-02-08 09:05 a>b 1]"},
		{"date,time,u,v|2019-02-08,9:05,a,b", Options{Time: "time", Bin: "1m"}, "[2019-02-08 09:05 a>b 1]"},
	})
}

func TestColumnsThatDescribeTheLinks(t *testing.T) {
	checkReadings(t, []reading{
		{"t,u,v,directed|1,b,a,FALSE|1,a,b,FALSE", Options{}, "directed false: [1 a>b 2]"},
		{"t,u,v,directed|1,b,a,F|1,a,b,F", Options{}, "directed false: [1 a>b 2]"},
		{"t,u,v,bidirectional|1,b,a,Y|1,a,b,Y", Options{}, "directed false: [1 a>b 2]"},
		{"t,u,v,Type|1,b,a,Directed", Options{}, "directed true"},
		{"t,u,v,Type|1,b,a,Directed|1,a,b,Undirected", Options{}, "line 2 is directed|line 3|--undirected"},
		{"t,u,v,Type|1,b,a,Directed|1,a,b,Undirected", Options{Undirected: true}, "[1 a>b 2]"},
		{"# Undirected graph: x.txt|2 1 5", Options{Layout: "snap"}, "directed false"},
		{"t,u,v,action|1,a,b,add|2,a,b,remove", Options{}, "added and removed|--where"},
		{"t,u,v,action|1,a,b,add|2,a,b,remove", Options{Where: []string{"action=add"}}, "[1 a>b 1]"},
		{"% asym positive|% 3 2 2|1 2 1 5", Options{}, "declares 3 rows and has 1"},
		{"% asym positive|% 1 2 2|1 2 1 5", Options{}, "doubts []"},
		{
			",t,u,v,lot_no,label,kg,qty_pigs|0,1,a,b,7,0.0,9,3",
			Options{},
			`the numbers in "qty_pigs" and "kg" are not used`,
		},
		{"t,u,v,kg|1,a,b,9", Options{Weight: "-"}, "weights the number of rows; doubts"},
		{"t,u,v,kg|1,a,b,9", Options{Weight: "kg"}, `weights the sum of the column "kg"`},
	})
}

func TestRowsThatAreNoLinks(t *testing.T) {
	checkReadings(t, []reading{
		{"t,u,v,w|1,a,b,2|1,a,Total,2", Options{}, "total_as_node"},
		{"t,u,v|1,1,.", Options{}, "missing_as_node"},
		{"t,u,v,w|1,a,b,2|Grand Total,-,-,2", Options{}, "2/1/1|doubts []"},
		{"u,v,t,w|a,b,1,2|Totaal,,,2", Options{}, "2/1/1|doubts []"},
		{"t,u,v|1,Total,Shell|2,,c", Options{}, "2/1/1|Total>Shell|incomplete_rows"},
		{"t,u,v|Feb 8 2019,Total,all|Feb 8 2019,,c", Options{}, "2/1/1|Total>all"},
		{"t,u,v|,,c|x,d,|2019-02-08,a,b|Source: the register", Options{}, "2/1/1|skipped: 3 of 4, the first on line 2"},
	})
}

func TestIDsThatAreEqualAsNumbers(t *testing.T) {
	for _, twin := range []string{"1.2e+04", "12e3", "12000.00", "+12000", `"12,000"`, "012000", "12 000"} {
		checkReadings(t, []reading{{"t,u,v|1,12000," + twin, Options{}, "2/1/1|twin_ids"}})
	}
	checkReadings(
		t,
		[]reading{{"t,u,v|1,10.0.0.1,10.0.0.10|1,9007199254740993,9007199254740992", Options{}, "doubts []"}},
	)
}

func TestWhere(t *testing.T) {
	const file = "date;u;v;kind;kg;born|2019-02-08 10:00;7;b;pig;1," +
		"5;13/01/2018|2019-02-09 10:00;007;c;cow;20;01/02/2018|" +
		"2019-02-10 10:00;7;d;pig;;"
	where := func(conditions ...string) Options { return Options{Where: conditions, Bin: "1d"} }
	checkReadings(t, []reading{
		{file, where("kind=pig"), "3/3/2"},
		{file, where("kind != 'pig'"), "[2019-02-09 007>c 1]"},
		{file, where("kg>2"), "[2019-02-09 007>c 1]"},
		{file, where("kg<=1.5"), "[2019-02-08 7>b 1]"},
		{file, where("kg=20.0"), "[2019-02-09 007>c 1]"},
		{file, where("kg="), "[2019-02-10 7>d 1]"},
		{file, where("u=007"), "[2019-02-09 007>c 1]"},
		{file, where("kind=pig", "date>2019-02-08"), "[2019-02-10 7>d 1]"},
		{file, where("born>=2018-02-01"), "[2019-02-09 007>c 1]"},
		{file, where("kind=Pig."), "3/3/2"},
		{file, where("v=B"), "none of the 3 rows"},
		{file, where("kind>3"), `line 2, column 4: "pig" is not a number`},
		{file, where("kind>pig"), "needs a number"},
		{file, where("sort=pig"), `names no one column|"kind"`},
		{file, where("kind"), "must be a column"},
		{
			"1 2 5 x|1 3 6 y",
			Options{Columns: "source,target,time", Where: []string{"column4=y", "target>2"}},
			"[6 1>3 1]",
		},
	})
}
