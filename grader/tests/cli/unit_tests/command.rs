//! Any framework that writes JUnit XML.

use super::{calc, outcomes};
use crate::common::report;

const SETTINGS: &str = "languages.shell = { files = ['calc.sh'], run = ['sh', '{build}/calc.sh'] }\n\
    [[groups]]\nname = 'tests'\nkind = 'tests'\npoints = 100\nfiles = ['tests.sh']\n\
    command = ['sh', 'tests.sh', '{report}']\n";
const TESTS: &str = r#". ./calc.sh
for n in 2 4; do
    fault="<failure message='half $n is $(half $n)'/>"
    [ "$(half $n)" = $((n / 2)) ] && fault=
    cases="$cases<testcase classname='half' name='of_$n'>$fault</testcase>"
done
echo "<testsuites><testsuite>$cases</testsuite></testsuites>" >$1
"#;

#[test]
fn each_test_of_the_references_report_is_a_case_and_one_that_is_not_reported_fails() {
    let course = calc(SETTINGS, &[("tests.sh", TESTS)]);
    course.reference("calc.sh", "half() { echo $(($1 / 2)); }");
    let grade = |source| report(&mut course.check_file("calc.sh", source, ""));
    let wrong = grade("half() { echo 1; }");
    assert_eq!(outcomes(&wrong), ["of_2 passed", "of_4 assertion_failed"]);
    assert_eq!(wrong["cases"][1]["failure"]["summary"], "half 4 is 1");
    assert_eq!(outcomes(&grade("exit 0")), ["of_2 crashed", "of_4 crashed"]);
}
