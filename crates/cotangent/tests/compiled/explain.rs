use cotangent::{Tier, differentiable, explain};

#[differentiable]
fn chatty(x: f64) -> f64 {
    let doubled = 2.0 * x;
    println!("{doubled}");
    doubled
}
const LINE_OF_THE_PRINT: u32 = line!() - 3;

#[differentiable]
fn calls_chatty(x: f64) -> f64 {
    chatty(x) * x
}

#[test]
fn a_decline_has_its_cause_and_its_line() {
    let explanation = explain!(chatty);
    let reason = explanation.reason().unwrap();
    assert!(reason.contains("println") && reason.contains(&format!("explain.rs:{LINE_OF_THE_PRINT}")), "{reason}");
    assert_eq!((explanation.tier(), explanation.ir(), explanation.adjoint()), (Tier::General, None, None));
}

#[test]
fn a_caller_names_the_callee_that_was_declined() {
    assert!(explain!(calls_chatty).reason().unwrap().contains("`chatty`"));
    assert_eq!(cotangent::gradient!(calls_chatty, 3.0), 12.0);
}

#[test]
fn a_method_is_explained_too() {
    #[differentiable]
    mod shapes {
        #[derive(cotangent::Differentiable)]
        pub struct Disc(pub f64);
        impl Disc {
            pub fn area(&self) -> f64 {
                3.0 * self.0 * self.0
            }
        }
    }
    assert_eq!(shapes::Disc(2.0).area(), 12.0);
    let text = explain!(shapes::Disc::area).to_string();
    assert!(text.contains("IR:") && text.contains("area_reverse"), "{text}");
}
