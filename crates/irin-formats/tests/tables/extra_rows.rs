//! Rows that are not data, and rows that have no label.

use irin_formats::ReadOptions;

use crate::{
    IRIS, PENGUINS, assert_mentions, assert_refused, cases_with, each_line, input, model_of, read, read_with,
};

fn under_header(table: &str, rows: &str) -> String {
    table.replacen('\n', &format!("\n{rows}\n"), 1)
}

/// Iris with names in place of its labels, as a table to predict.
fn unlabelled() -> String {
    each_line(IRIS, |row, line| {
        format!(
            "{},{}",
            if row == 0 { "plant".into() } else { format!("P{row}") },
            line.rsplit_once(',').unwrap().0
        )
    })
}

#[test]
fn units_under_the_header_are_passed_over() {
    let given = String::from_utf8(input("units_row.csv")).unwrap();
    assert!(read(&given).data == read(given.replace("mg/L,m,\n", "")).data);
    assert_mentions(read(&given).summary, &["line 2 is passed over", "\"mg/L\"", "--all-rows"]);
    for rows in [
        "cm,cm,cm,cm,",
        "[cm],[mg/m3],10^9/L,-,class",
        "(cm),,,,text",
        "Length,Width,Length,Width,Kind\ncm,cm,cm,cm,",
    ] {
        assert!(read(under_header(IRIS, rows)).data == read(IRIS).data, "{rows}");
    }
}

#[test]
fn a_header_of_two_rows_joins_its_names() {
    let rows = IRIS.split_once('\n').unwrap().1;
    for header in [
        "sepal,sepal,petal,petal,species\nlength,width,length,width,",
        "sepal,,petal,,\nlength,width,length,width,species",
    ] {
        let found = read(format!("{header}\n{rows}")).data;
        assert_eq!(found.table().names(), ["sepal length", "sepal width", "petal length", "petal width"]);
        assert_eq!((found.rows(), found.target_name()), (150, "species"));
    }
}

#[test]
fn totals_and_notes_below_are_neither_learned_from_nor_answered() {
    let model = model_of(IRIS);
    for footer in [
        "Total,876.5,458.6,563.7,179.9",
        "Mean (n = 150),5.84,3.06,3.76,1.20\nSD,0.83,0.44,1.77,0.76\nMax,7.9,4.4,6.9,2.5",
        "Yhteensä,876.5,458.6,563.7,179.9",
        "Source: field notes, 2024",
        "Source: a, b, c, d, e, f, g",
        "\nChecked\nAda",
        ",,,,\n* measured twice,,,,\n,,,,",
        "All lengths were measured in centimetres",
        "(150 rows)",
        "-----",
    ] {
        assert!(
            read(format!("{IRIS}{footer}\n").replace("\nYhteensä,", "\n")).data == read(IRIS).data,
            "{footer}"
        );
        let cases =
            cases_with(format!("{}{footer}\n", unlabelled()), &ReadOptions::default(), &model).unwrap();
        assert_eq!(cases.table.rows(), 150, "{footer}");
        assert_mentions(cases.remarks.join("\n"), &["passed over as totals or notes"]);
    }
    assert!(read(format!("{PENGUINS}Total,,,,,,344\n")).data == read(PENGUINS).data);
}

#[test]
fn a_total_is_found_wherever_the_last_block_begins() {
    let model = model_of("x,y\n1.5,a\n2.5,b\n");
    // The first block ends at about 1,152 kB, and the next 128 kB later.
    for rows in [1162, 1163, 1164, 1179, 1180, 1181, 1310, 1311] {
        let table = format!("name,x\n{}Total,9\n", format!("{},1.5\n", "n".repeat(995)).repeat(rows));
        assert_eq!(cases_with(table, &ReadOptions::default(), &model).unwrap().table.rows(), rows);
    }
}

#[test]
fn subtotals_and_repeated_headers_are_passed_over() {
    let twice = read(format!("{IRIS}Subtotal,1,2,3,4\n{IRIS}"));
    assert!(twice.data == read(format!("{IRIS}{}", IRIS.split_once('\n').unwrap().1)).data);
    assert_mentions(twice.summary, &["2 rows, from line 152"]);
    let grouped = "site,x\nNorth,1.5\nNorth,2\nNorth Total,3.5\nSouth,1\nSouth Total,1\nGrand Total,4.5\n";
    assert_eq!(
        cases_with(grouped, &ReadOptions::default(), &model_of("x,y\n1.5,a\n2.5,b\n")).unwrap().table.rows(),
        3
    );
}

#[test]
fn a_row_that_could_be_a_case_stays() {
    let model = model_of(IRIS);
    let rows =
        |table: String, options: &ReadOptions| cases_with(table, options, &model).map(|it| it.table.rows());
    for last in [
        "P151,,,,",
        "Max,5.1,3.5,1.4,0.2",
        "SD,5.1,3.5,1.4,0.2",
        "Total Energies,5,3,1,0.2",
        "Re: P3,5.1,3.5,1.4,0.2",
        "\nP151,5.1,,,",
    ] {
        assert_eq!(
            rows(format!("{}{last}\n", unlabelled()), &ReadOptions::default()).unwrap(),
            151,
            "{last}"
        );
    }
    for mistake in ["P151,4.7x,3,1,0.2", "P151,oops,,,"] {
        for table in [format!("{}{mistake}\n", unlabelled()), under_header(&unlabelled(), mistake)] {
            assert_mentions(rows(table, &ReadOptions::default()).unwrap_err(), &["is not a number"]);
        }
    }
    let few = cases_with("x\n1\n1\n1\n3\n", &ReadOptions::default(), &model_of("x,y\n1.5,a\n2.5,b\n"));
    assert_eq!(few.unwrap().table.rows(), 4);
    let all = ReadOptions { all_rows: true, ..ReadOptions::default() };
    assert_eq!(rows(format!("{}Total,5,3,1,0.2\n", unlabelled()), &all).unwrap(), 151);
    assert_eq!(read("grade,x,y\nAverage,1.5,a\nGood,2,b\nGood,3,b\nAverage,4,c\n").data.rows(), 4);
}

#[test]
fn what_an_unlabelled_row_holds_is_never_refused() {
    assert!(read(IRIS.replacen("7,3.2", "Second bed,,,,\n7,3.2", 1)).data.table().names().len() == 4);
    assert_mentions(
        read(IRIS.replacen("\n4.7", "\nSecond bed\n4.7", 1)).summary,
        &["150 rows", "1 row with no label"],
    );
}

#[test]
fn a_table_that_is_mostly_unlabelled_is_refused_with_the_likely_cause() {
    let with = |cell: fn(usize) -> &'static str| {
        each_line(IRIS, |row, line| format!("{line},{}", if row == 0 { "extra" } else { cell(row) }))
    };
    let named = |target: &str| ReadOptions { target: Some(target.into()), ..ReadOptions::default() };

    let remarks = with(|row| ["bent", "torn", "", "", ""][row % 5]);
    assert_refused(&remarks, &["line 3", "90 of the 150 rows have no label", "last column", "--target"]);
    assert_eq!(read_with(&remarks, &named("species")).unwrap().data.rows(), 150);
    assert_mentions(
        read_with(&remarks, &named("extra")).unwrap_err(),
        &["fill it down", "--drop-unlabelled"],
    );
    let dropping = ReadOptions { drop_unlabelled: true, ..ReadOptions::default() };
    assert_eq!(read_with(&remarks, &dropping).unwrap().data.rows(), 60);

    assert_mentions(
        read_with(with(|row| ["x", "", ""][row % 3]), &named("extra")).unwrap_err(),
        &["opposite of \"x\""],
    );
    let regions = with(|row| ["EU", "NA", "NA"][row % 3]);
    assert_refused(&regions, &["--not-missing \"NA\""]);
    let literal = ReadOptions { not_missing: vec!["NA".into()], ..ReadOptions::default() };
    assert_eq!(read_with(regions, &literal).unwrap().data.labels().unwrap().names, ["EU", "NA"]);
}
