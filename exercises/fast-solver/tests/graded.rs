exercise_support::graded_by_cargo_test!();
