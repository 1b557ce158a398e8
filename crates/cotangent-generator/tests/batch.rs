use cotangent_generator::check::{Tally, check};

include!(concat!(env!("OUT_DIR"), "/batch.rs"));

#[test]
fn tiers_modes_and_differences_agree() {
    let mut total = Tally::default();
    for (seed, subject) in SUBJECTS.iter().enumerate() {
        total += check(subject).unwrap_or_else(|fault| panic!("the program of seed {seed} fails: {fault}"));
    }
    println!("{total}");
    assert!(total.compiled * 10 >= total.programs * 9, "too few programs are compiled: {total}");
    assert!(total.differenced * 10 >= total.points() * 7, "too many points are skipped: {total}");
    assert!(total.products * 10 >= total.points() * 7, "too many products are skipped: {total}");
    assert!(total.differenced_products * 4 >= total.points(), "too few products meet differences: {total}");
}
