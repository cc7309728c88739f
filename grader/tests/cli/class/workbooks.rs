//! Rosters, overrides and extensions as .xlsx and .ods files.

use super::policy::{DEADLINE, timed_class};
use crate::common::archive::zip;
use crate::common::assert_has;

fn joined<T>(all: impl IntoIterator<Item = T>, each: impl FnMut(T) -> String) -> String {
    all.into_iter().map(each).collect()
}

/// A sheet for each table. A number that starts with `@` is formatted as a date.
fn xlsx(tables: &[&str]) -> Vec<u8> {
    let cell = |text: &str| match text.strip_prefix('@') {
        Some(days) => format!(r#"<c s="1"><v>{days}</v></c>"#),
        None if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        None => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let sheets = tables.iter().zip(1..).map(|(table, n)| {
        let rows = joined(table.lines(), |line| {
            format!("<row>{}</row>", joined(line.split(','), cell))
        });
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        (format!("xl/worksheets/sheet{n}.xml"), sheet)
    });
    let sheets: Vec<_> = sheets.collect();
    let schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{schema}/{kind}" Target="{target}"/>"#)
    };
    let numbers = 1..=tables.len();
    let names = joined(numbers.clone(), |n| {
        format!(r#"<sheet name="Sheet{n}" sheetId="{n}" r:id="r{n}"/>"#)
    });
    let links = joined(numbers, |n| {
        link(n, "worksheet", &format!("worksheets/sheet{n}.xml"))
    });
    let root = link(1, "officeDocument", "xl/workbook.xml");
    let styles =
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>"#;
    let mut files = vec![
        (
            "_rels/.rels",
            format!("<Relationships>{root}</Relationships>"),
        ),
        (
            "xl/workbook.xml",
            format!(r#"<workbook xmlns:r="{schema}"><sheets>{names}</sheets></workbook>"#),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            format!("<Relationships>{links}</Relationships>"),
        ),
        ("xl/styles.xml", styles.to_owned()),
    ];
    files.extend(sheets.iter().map(|(name, sheet)| (&**name, sheet.clone())));
    zip(&files)
}

/// A cell that starts with `@` is a date, and one with `PT` a time.
fn ods(table: &str) -> Vec<u8> {
    let cell = |text: &str| {
        let (kind, value) = match text.strip_prefix('@') {
            Some(date) => ("date", date),
            None if text.starts_with("PT") => ("time", text),
            None => ("string", text),
        };
        format!(r#"<table:table-cell office:value-type="{kind}" office:{kind}-value="{value}"/>"#)
    };
    let rows = joined(table.lines(), |line| {
        format!(
            "<table:table-row>{}</table:table-row>",
            joined(line.split(','), cell)
        )
    });
    zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        (
            "content.xml",
            &format!(r#"<table:table table:name="Sheet">{rows}</table:table>"#),
        ),
    ])
}

#[test]
fn a_roster_and_overrides_may_be_workbooks() {
    let scene = timed_class();
    let roster = "Spring term\nid,name\n1,Åsa\n2,Bo\n3,Cy\n4,Di\n5,Ed";
    scene.write("roster.xlsx", xlsx(&["Notes\n1", roster]));
    scene.write("set.ods", ods("id,score,reason\n5,85,On paper"));
    scene.grade("--roster roster.xlsx --overrides set.ods");
    assert_eq!(
        scene.grades("id name score"),
        [
            "1 | Åsa | 100",
            "2 | Bo | 100",
            "3 | Cy | 60",
            "4 | Di | 60",
            "5 | Ed | 85"
        ]
    );
}

#[test]
fn a_date_in_a_workbook_lasts_to_the_end_of_its_day_or_minute() {
    let scene = timed_class();
    scene.edit("in/info.csv", "04 10:00:00", "04 10:00:30");
    // Student 2 came on 4 March at 12:00:30, and student 4 at noon on the 20th.
    for workbook in [
        xlsx(&["id,deadline\n2,@46085.5\n4,@46101"]),
        xlsx(&["id,date,time\n2,@46085,@0.5\n4,@46101,"]),
        ods("id,deadline\n2,@2026-03-04T12:00:00\n4,@2026-03-20"),
        ods("id,date,time\n2,@2026-03-04,PT12H00M00S\n4,@2026-03-20,"),
    ] {
        scene.write("own", workbook);
        scene.grade(&format!("{DEADLINE} --extensions own"));
        assert_eq!(scene.grades("late"), ["false", "false", "true", "false"]);
        let time = &scene.json("out/class.json")["rows"][1]["extension"];
        assert_eq!(time, "2026-03-04T12:00:59+02:00");
    }
}

#[test]
fn a_workbook_that_is_unclear_is_refused() {
    let (scene, table) = (timed_class(), "Overrides\nid,score,reason\n1,high,Why");
    for (tables, message) in [
        (&[table][..], "set.xlsx:3: the score `high`"),
        (
            &[table, table],
            "set.xlsx: several sheets could be meant (Sheet1, Sheet2)",
        ),
    ] {
        scene.write("set.xlsx", xlsx(tables));
        assert_has(&scene.refusal("--overrides set.xlsx"), message);
    }
}
