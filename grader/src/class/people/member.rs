//! One person on a roster, whether that is a plain table or Moodle's worksheet.

use crate::class::dates::LateMark;

/// Headings, in lower case and with only their letters.
pub const GROUP: &[&str] = &["group", "groupname", "team", "ryhmä", "gruppe", "groupe"];
/// An id that a student keeps, whatever the platform calls them.
#[rustfmt::skip]
pub const NUMBER: &[&str] = &[
    "studentnumber", "studentid", "studentno", "sid", "idnumber", "sisuserid", "opiskelijanumero",
    "tunnistenumero", "matrikelnummer", "idnummer", "numérodidentification", "númerodeid",
];

#[derive(Default)]
pub struct Member {
    pub id: String,
    pub name: String,
    pub group: String,
    pub section: String,
    /// In lower case.
    pub email: Option<String>,
    pub number: Option<String>,
    /// These three are from Moodle's worksheet. The status is without its details.
    pub status: String,
    pub late: LateMark,
    pub handed_in: Option<String>,
}
