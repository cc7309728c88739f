//! The headings that tell what a column holds, in lower case and with only their letters.

/// Any kind of id, the likeliest to be a download's first.
#[rustfmt::skip]
pub const ID: &[&str] = &[
    "id", "studentid", "studentnumber", "studentno", "sid", "idnumber", "identifier", "userid",
    "opiskelijanumero", "matrikelnummer", "username", "login", "githubusername", "sisuserid",
    "sisloginid", "email", "emailaddress",
];
/// An id that a student keeps, whatever the platform calls them.
#[rustfmt::skip]
pub const NUMBER: &[&str] = &[
    "studentnumber", "studentid", "studentno", "sid", "idnumber", "sisuserid", "opiskelijanumero",
    "tunnistenumero", "matrikelnummer", "idnummer", "numérodidentification", "númerodeid",
];
#[rustfmt::skip]
pub const EMAIL: &[&str] = &[
    "email", "emailaddress", "sähköposti", "sähköpostiosoite", "emailadresse",
];
#[rustfmt::skip]
pub const NAME: &[&str] = &[
    "name", "fullname", "studentname", "student", "nimi", "namn", "naam", "nom", "nombre", "nome",
];
#[rustfmt::skip]
pub const FIRST_NAME: &[&str] = &[
    "firstname", "firstnames", "givenname", "givennames", "forename", "forenames", "first",
    "given", "fname", "etunimi", "etunimet", "vorname", "förnamn", "voornaam", "prénom", "prenom",
];
#[rustfmt::skip]
pub const LAST_NAME: &[&str] = &[
    "lastname", "surname", "familyname", "last", "family", "lname", "sukunimi", "nachname",
    "familienname", "efternamn", "achternaam", "nomdefamille", "apellido", "apellidos", "cognome",
];
#[rustfmt::skip]
pub const GROUP: &[&str] = &[
    "group", "groupname", "team", "pair", "ryhmä", "gruppe", "grupp", "groep", "groupe", "équipe",
    "grupo", "equipo", "gruppo",
];
pub const SECTION: &[&str] = &["section"];
/// What a spreadsheet's last line has in place of an id or a name.
#[rustfmt::skip]
pub const TOTAL: &[&str] = &[
    "total", "totals", "grandtotal", "subtotal", "totalstudents", "sum", "count", "average", "mean",
    "median", "yhteensä", "keskiarvo", "summe", "gesamt", "summa", "totalt", "totaal", "totale",
];
