//! The layouts of R, Weka and Orange, and aligned text.

use irin::Value;
use irin_formats::{Layout, ReadOptions};

use crate::{IRIS, assert_mentions, assert_refused, each_line, first_column, input, read, read_with, word};

#[test]
fn aligned_columns_are_read() {
    let aligned = String::from_utf8(input("aligned.txt")).unwrap();
    let twin = each_line(&aligned, |_, line| line.split_whitespace().collect::<Vec<_>>().join(","));
    assert!(read(&aligned).data == read(twin).data && read(&aligned).data.rows() == 30);
    let padded = each_line(IRIS, |_, line| line.split(',').map(|cell| format!("{cell:>14}")).collect());
    for text in [&padded, &IRIS.replace(',', " "), &format!("Field survey\n\n{padded}")] {
        assert!(read(text).data == read(IRIS).data);
    }
    assert_refused(padded.replacen("4.7", "   ", 1), &["line 4", "4 cells", "must be written NA"]);
    assert_refused(padded.replacen("setosa", "wild iris", 1), &["line 2", "\"iris\"", "quotation marks"]);
    assert_eq!(first_column("x y\n[1, 2] a\n3 b\n"), [Value::Interval(1.0, 2.0), Value::Number(3.0)]);
}

#[test]
fn single_spaces_may_leave_a_cell_empty() {
    let layout = Layout { delimiter: Some(b' '), ..Layout::default() };
    let clean = IRIS.replacen(",3.5,", ",,", 3);
    for options in [ReadOptions { layout, ..ReadOptions::default() }, ReadOptions::default()] {
        assert!(read_with(clean.replace(',', " "), &options).unwrap().data == read(&clean).data);
    }
}

#[test]
fn one_column_of_phrases_stays_one() {
    for table in
        ["length\n5.1 cm\n4 cm\n6 cm\n", "body mass\n5 ± 1\n4 ± 1\n6 ± 1\n", "risk\nvery low\nvery high\n"]
    {
        assert_refused(table, &["only the column"]);
    }
}

/// What R 4.2 writes of one data frame by `write.table`, with tabs, by `write.csv` and by `write.csv2`.
#[test]
fn the_layouts_of_r_give_one_table() {
    let table = r#""region" "site" "spend" "y"
"1" "NA" "New York" 1.5 "a"
"2" "EU" "a, b" 2 "b"
"3" NA "the \"old\" well" NA "a"
"7" "NA" "New York" 4.25 "b"
"#;
    let separated = |mark: &str| {
        [("\" \"", "\"~\""), (" NA ", "~NA~"), ("k\" ", "k\"~"), ("\" 2 ", "\"~2~"), ("5 \"", "5~\"")]
            .iter()
            .fold(table.to_string(), |text, (old, new)| text.replace(old, new))
            .replace('~', mark)
    };
    let csv = |mark: &str| format!("\"\"{mark}{}", separated(mark).replace("\\\"", "\"\""));
    let expected = [
        vec![word("NA"), word("EU"), Value::Missing, word("NA")],
        ["New York", "a, b", "the \"old\" well", "New York"].map(word).into(),
        vec![Value::Number(1.5), Value::Number(2.0), Value::Missing, Value::Number(4.25)],
    ];
    for text in [table.into(), separated("\t"), csv(","), csv(";").replace('.', ",")] {
        let found = read(&text).data;
        assert_eq!(found.table().names(), ["region", "site", "spend"], "{text}");
        assert!(found.table().columns().iter().map(crate::values).eq(expected.clone()), "{text}");
    }
    let printed = each_line(IRIS, |row, line| {
        format!("{:3} {}", if row == 0 { String::new() } else { row.to_string() }, line.replace(',', "  "))
    });
    assert!(read(printed).data == read(IRIS).data);
}

#[test]
fn a_header_that_lacks_its_last_name_does_not_shift() {
    assert_refused("id\tx\t\n1\t2.5\ta\n2\t3.5\tb\n", &["line 2", "give its column a name"]);
    assert_refused("x,y\n1,5,a\n2,5,b\n", &["line 2", "quotation marks"]);
}

#[test]
fn orange_says_what_each_column_is() {
    let found = read(input("three_header_rows.tab")).data;
    assert_eq!((found.rows(), &found.labels().unwrap().names[..]), (16, &["no".into(), "yes".into()][..]));

    let rows = "a\t1\t1.5\tAda\nb\t2\t2.5\tAda\na\t3\t0.5\tBob\n";
    for header in ["y\tward\tx\twho\nd\t1 2 3\tc\ts\nclass\t\t\tmeta\n", "cD#y\tD#ward\tC#x\tmS#who\n"] {
        let found = read(format!("{header}{rows}"));
        assert_eq!(
            (found.data.target_name(), found.data.table().names()),
            ("y", &["ward".into(), "x".into()][..])
        );
        assert_eq!(found.data.table().columns()[0].value(1), word("2"));
        assert_mentions(found.summary, &["who (not an attribute"]);
    }
    assert_eq!(read("cap\tgill\ty\nc\ts\tt\nc\tw\tm\nc\ts\tt\nd\tw\tm\n").data.rows(), 4);
}

const ARFF: &str = "% A comment, with 'one quote
@RELATION 'survey data'

@ATTRIBUTE 'body mass' REAL
@attribute ward {1,2,3}
@attribute\tregion{NA, 'far, far east', \"it's\"}
@attribute seen date 'yyyy-MM-dd'
@attribute y {no,yes}
@DATA
";

#[test]
fn arff_gives_its_declared_names_and_types() {
    let found = read(input("comments.arff")).data;
    assert_eq!((found.rows(), found.table().names(), found.target_name()), (30, &["size".into()][..], "y"));

    let dense =
        "1.5,1,NA,2024-05-01,no\n% between\n0, 3, 'far, far east', ?, yes % checked\n?\t2\t'it\\'s'\t?\tno\n";
    let sparse = "{0 1.5, 3 2024-05-01}\n{1 3, 2 'far, far east', 4 yes}\n{0 ?, 1 2, 2 \"it's\"}\n";
    for rows in [dense, sparse, &dense.replace('\n', "\r\n")] {
        let found = read(format!("{ARFF}{rows}")).data;
        assert_eq!(found.table().names(), ["body mass", "ward", "region"]);
        let expected = [
            [Value::Number(1.5), Value::Number(0.0), Value::Missing],
            ["1", "3", "2"].map(word),
            ["NA", "far, far east", "it's"].map(word),
        ];
        assert!(found.table().columns().iter().map(crate::values).eq(expected), "{rows}");
        assert_eq!(found.labels().unwrap().codes, [0, 1, 0]);
    }
}

#[test]
fn broken_arff_is_refused_with_its_line() {
    for (rows, part) in [
        ("1.5,1,NA,no\n", "4 values, but 5"),
        ("1.5,1,'NA,?,no\n", "quotation mark"),
        ("1.5,1,NA,?,no,{2}\n", "weights"),
        ("{7 1}\n", "\"7\" is not the position"),
        ("{0 1\n", "end with }"),
        ("1.5x,1,NA,?,no\n2.5y,1,NA,?,no\n", "not a number"),
    ] {
        assert_refused(format!("{ARFF}{rows}"), &["line 10", part]);
    }
    assert_refused(ARFF.replace("REAL", "relational"), &["line 4", "\"relational\""]);
    assert_refused(ARFF.replace("@DATA", ""), &["no @data"]);
}
