//! Ways of saving a table as text.

use irin::Value;
use irin_formats::cell::Decimal;
use irin_formats::{Grid, Layout, ReadOptions};

use crate::{
    IRIS, PENGUINS, assert_mentions, assert_refused, cases_with, each_line, iris_with, model_of, read,
    read_with, word,
};

fn european(table: &str) -> String {
    table.replace(',', ";").replace('.', ",")
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn headless(table: &str) -> &str {
    table.split_once('\n').unwrap().1
}

#[test]
fn ordinary_ways_of_saving_give_the_same_table() {
    for clean in [IRIS, PENGUINS] {
        let forms = [
            ("semicolons", clean.replace(',', ";")),
            ("tabs", clean.replace(',', "\t")),
            ("many comments", "# share 1: low, south, dry, wet, old\n".repeat(300) + clean),
            ("comments with percent signs", format!("% \"Notes\n%\n% taken in May\n{clean}")),
            ("bars", clean.replace(',', "|")),
            ("decimal commas", european(clean)),
            ("decimal commas and tabs", european(clean).replace(';', "\t")),
            (
                "quoted decimal commas",
                each_line(&european(clean), |_, it| format!("\"{}\"", it.replace(';', "\",\""))),
            ),
            ("a sep line", format!("sep=;\r\n{}", european(clean))),
            ("CRLF", clean.replace('\n', "\r\n")),
            ("CR", clean.replace('\n', "\r")),
            ("a byte order mark", format!("\u{feff}{clean}")),
            ("no last line break", clean.trim_end().into()),
            ("titles", format!("Field survey, 2024\nExported:,2024-05-01\n\n{clean}")),
            ("padded titles", format!("Survey, part 1;;;;\n;;;;\n{}", european(clean))),
            ("wide titles and a gap", format!("Run,17,B,C,D,E,F\n\n{clean}")),
            ("wide labelled titles", format!("Lab:,a,b,c,d,e,f\nStaff:,g,h,i,j,k,l\n{clean}")),
            ("a wide comment", format!("# a, b, c, d, e, f, g\n{clean}")),
            (
                "empty rows",
                each_line(clean, |row, it| format!("{}{it}", ["", "\n", ",,,,\n", "  \n"][row % 4])),
            ),
            ("trailing separators", each_line(clean, |_, it| format!("{it},,"))),
            ("an empty first column", each_line(clean, |_, it| format!(",{it}"))),
            ("spaces", each_line(clean, |_, it| format!(" {}\u{a0}", it.replace(',', " , ")))),
            ("spaces before quotes", each_line(clean, |_, it| format!("\"{}\"", it.replace(',', "\", \"")))),
        ];
        let expected = read(clean).data;
        for (form, text) in forms {
            assert!(read_with(text, &ReadOptions::default()).expect(form).data == expected, "{form}");
        }
    }
}

#[test]
fn encodings_give_the_same_table() {
    let text = european(PENGUINS).replace("body_mass", "Körpermaße").replace("female", "féminin");
    let expected = read(&text).data;
    let marked = format!("\u{feff}{text}");
    let western = encoding_rs::WINDOWS_1252.encode(&text).0.into_owned();
    for bytes in [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), western] {
        assert!(read(bytes).data == expected);
    }
}

#[test]
fn an_encoding_that_cannot_be_guessed_is_asked_for() {
    let with = |label: &str| ReadOptions {
        layout: Layout { encoding: Some(label.into()), ..Layout::default() },
        ..ReadOptions::default()
    };
    let unmarked = utf16(IRIS, u16::to_le_bytes);
    assert_refused(&unmarked, &["--encoding utf-16le"]);
    assert!(read_with(unmarked, &with("utf-16le")).unwrap().data == read(IRIS).data);

    let late = [IRIS.as_bytes(), "\n".repeat(1 << 20).as_bytes(), b"5,3,1,0.2,s\xe9tosa\n"].concat();
    assert_refused(&late, &["line 1048728", "--encoding"]);
    assert_mentions(read_with(late, &with("windows-1252")).unwrap().summary, &["sétosa"]);
}

#[test]
fn without_a_header_the_first_row_is_data() {
    for clean in [IRIS, PENGUINS, "sky,wind,play\nsun,calm,yes\nrain,calm,no\nsun,gale,no\nrain,gale,yes\n"] {
        let expected = read(clean).data;
        for text in [headless(clean).to_string(), european(headless(clean))] {
            let found = read(text);
            assert_eq!(found.data.table().names()[..2], ["column_1", "column_2"]);
            assert_eq!(
                (found.data.table().columns(), found.data.target()),
                (expected.table().columns(), expected.target())
            );
            assert_mentions(found.summary, &["no header"]);
        }
    }
}

#[test]
fn a_header_may_be_made_of_numbers() {
    for header in ["0,1,2,3,4", "400,410,420,430,kind", "0,1,2,3,target"] {
        let found = read(format!("{header}\n{}", headless(IRIS)));
        assert_eq!(found.data.rows(), 150, "{header}");
        assert_mentions(found.summary, &["--no-header"]);
    }
}

#[test]
fn options_say_where_the_table_starts() {
    let options = ReadOptions { skip: Some(2), header: Some(true), ..ReadOptions::default() };
    let found = read_with(format!("a,b,c,d,e\n\n9,7,8,6,setosa\n{}", headless(IRIS)), &options).unwrap();
    assert_eq!((found.data.rows(), found.data.target_name()), (150, "setosa"));
}

#[test]
fn a_comma_in_a_semicolon_file_is_a_decimal_mark() {
    let first = |text: &str| read(text).data.table().columns()[0].value(0);
    assert_eq!(first("x;y\n1,5;a\n2;b\n"), Value::Number(1.5));
    assert_eq!(first("x;y\n1,500;a\n2;b\n"), Value::Number(1.5));
    assert_eq!(first("x;y\n1.500;a\n2;b\n"), Value::Number(1.5));
    assert_eq!(first("x;y\n1.500;a\n2,5;b\n"), Value::Number(1500.0));
    assert_eq!(first("x,y\n\"1,500\",a\n2.5,b\n"), Value::Number(1500.0));
}

#[test]
fn a_number_that_reads_both_ways_is_asked_about() {
    let text = "x,y\n\"1,500\",a\n2,b\n";
    assert_refused(text, &["line 2", "\"1,500\"", "--decimal"]);
    for (decimal, number) in [(Decimal::Point, 1500.0), (Decimal::Comma, 1.5)] {
        let found =
            read_with(text, &ReadOptions { decimal: Some(decimal), ..ReadOptions::default() }).unwrap();
        assert_eq!(found.data.table().columns()[0].value(0), Value::Number(number));
    }
}

#[test]
fn intervals_and_beliefs_need_no_quotes() {
    let typed = "x,z,y\n[1.2, 3.4],{a: 0.5, b: 0.5},p\n[2; 3],a,q\n";
    assert_eq!(read(typed).data, read("x,z,y\n\"[1.2, 3.4]\",\"{a: 0.5, b: 0.5}\",p\n2..3,a,q\n").data);
}

#[test]
fn a_broken_file_is_refused_with_its_line() {
    assert_refused(
        format!("Title\n{}", IRIS.replace("sepal_width", "sepal_length")),
        &["line 2", "\"sepal_length\""],
    );
    for ending in ["\n", "\r\n", "\r"] {
        assert_refused(
            IRIS.replacen("4.7,", "4,7,", 1).replace('\n', ending),
            &["line 4", "6 cells", "5 columns"],
        );
    }
    assert_refused(IRIS.replacen("4.7,", "\"4.7,", 1), &["line 4", "quotation mark"]);
    assert_refused(IRIS.replace(",setosa", ",\"setosa"), &["line 2", "quotation mark"]);
    assert_refused(IRIS.replace(',', ":"), &["--delimiter"]);
    assert_refused(b"ARROW1\0\0", &["Feather", "Parquet"]);
    assert_refused("", &["no table"]);
    assert_refused("a,b\n", &["no rows"]);
    assert_refused([0x1f, 0x8b, 8, 0], &["gzip"]);
    assert_refused([0xd0, 0xcf, 0x11, 0xe0], &[".xlsx"]);
}

#[test]
fn semicolons_inside_quotes_are_not_the_delimiter() {
    let found = read("\"a;b\",\"c;d\"\n\"x;0\",\"0;y\"\n\"x;1\",\"1;y\"\n").data;
    assert_eq!((found.table().names()[0].as_str(), found.target_name()), ("a;b", "c;d"));
}

#[test]
fn a_first_row_of_a_rare_class_is_not_a_header() {
    assert_eq!(read(format!("5.1,3.5,1.4,0.2,rare\n{}", headless(IRIS))).data.rows(), 151);
}

fn in_encoding(label: &str, text: &str) -> Vec<u8> {
    let (bytes, _, is_lossy) = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(text);
    assert!(!is_lossy);
    bytes.into()
}

#[test]
fn a_few_western_letters_or_plenty_of_others_give_the_same_table() {
    let rows = |cell: fn(usize) -> String| iris_with("extra", cell);
    let tables = [
        ("windows-1252", rows(|row| format!("{}.5 ± 0.2", row % 40))),
        ("windows-1252", rows(|row| format!("£{}.50", row % 40))),
        ("windows-1252", IRIS.replacen("sepal_length", "size (µm)", 1)),
        ("windows-1252", rows(|row| format!("{} µg", row % 40))),
        ("windows-1252", rows(|row| if row == 9 { "Tromsø" } else { "Oslo" }.into())),
        ("windows-1250", rows(|row| ["mężczyzna", "średnia", "Łódź", "żółć"][row % 4].into())),
        ("windows-1251", rows(|row| ["да", "нет", "иногда"][row % 3].into())),
        ("gbk", rows(|row| ["男性患者", "女性患者"][row % 2].into())),
        ("shift_jis", rows(|row| ["男性です", "女性です"][row % 2].into())),
    ];
    for (label, table) in tables {
        assert!(read(in_encoding(label, &table)).data == read(&table).data, "{}", &table[..90]);
    }
}

#[test]
fn one_new_row_is_decoded_as_the_model_suggests() {
    for (label, place) in [("windows-1252", "Tromsø"), ("windows-1250", "Plzeň"), ("windows-1254", "Muş")]
    {
        let table = format!("place,y\n{}", format!("{place},a\nOslo,b\n").repeat(5));
        let case = in_encoding(label, &format!("place\n{place}\n"));
        let mut model = model_of(table);
        if label == "windows-1254" {
            // Other encodings also have its letters, so only the one that training used can decide.
            model.reading.push(("encoding".into(), vec![label.into()]));
        }
        let found = cases_with(case, &ReadOptions::default(), &model).unwrap();
        assert_eq!(found.table.columns()[0].value(0), word(place));
    }
    let trained = model_of(in_encoding("windows-1252", &IRIS.replace("setosa", "sétosa")));
    assert_eq!(trained.reading, [("encoding".into(), vec!["windows-1252".into()])]);
}

#[test]
fn an_encoding_may_be_named_as_other_programs_name_it() {
    let table = IRIS.replace("setosa", "sétosa");
    let with = |label: &str, bytes: &[u8]| {
        let layout = Layout { encoding: Some(label.into()), ..Layout::default() };
        read_with(bytes, &ReadOptions { layout, ..ReadOptions::default() })
    };
    let western = in_encoding("windows-1252", &table);
    let forms = [
        (&["latin-1", "Latin_1", "cp1252", "iso8859_15"][..], &western[..]),
        (&["utf-8-sig", "utf_8", "UTF-8-BOM"], table.as_bytes()),
    ];
    for (labels, bytes) in forms {
        labels
            .iter()
            .for_each(|label| assert!(with(label, bytes).unwrap().data == read(&table).data, "{label}"));
    }
    assert_mentions(with("western", &western).unwrap_err(), &["\"western\"", "windows-1250 to"]);
}

#[test]
fn quoted_cells_are_never_joined() {
    for row in ["\"[sic\",\"Leeds (UK)\",8.5,1.1", "[sic,Leeds (UK),8.5,1.1"] {
        let grid = Grid::from_bytes("rows", format!("a,b,c,d\n{row}\n").into(), &Layout::default()).unwrap();
        assert!(grid.row(1).eq(["[sic", "Leeds (UK)", "8.5", "1.1"]), "{row}");
    }
}
