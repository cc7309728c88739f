//! Addresses a report to a student who was graded on somebody else's machine.

use super::TestSuite;
use crate::course::cases::INPUT;
use crate::model::ExerciseReport;
use crate::util::invocation::Invocation;

impl TestSuite {
    /// Names each stored input, and the command that reruns it, as the student's workspace has them.
    pub fn address_to_workspace(&self, report: &mut ExerciseReport) {
        let mut others = self.exercise.languages.iter().skip(1);
        let other = others.find(|known| Some(known.name()) == report.language.as_deref());
        let check = Invocation::installed().with(["check", &report.name]);
        for case in &mut report.cases {
            let Some(failure) = &mut case.failure else {
                continue;
            };
            let Some(file) = failure.input.as_mut().and_then(|input| input.file.as_mut()) else {
                continue;
            };
            *file = format!("fixtures/{}/{}/{INPUT}", report.name, case.name);
            let work = other
                .iter()
                .flat_map(|own| ["--submission", own.main_file()]);
            failure.rerun = Some(check.with(["--case", &case.name]).with(work).to_string());
        }
    }
}
