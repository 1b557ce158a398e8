//! Every macro that asks for a derivative, against closed forms.

use ad::{Param, SparseMatrix, Tier};

use crate::items::*;

pub fn check_every_macro() {
    first_derivatives();
    matrices();
    attributes();
}

fn first_derivatives() {
    let (x, mut slopes) = ([1.0, 2.0], [0.0; 2]);
    assert_eq!(ad::gradient!(squares, &x), [2.0, 4.0]);
    assert_eq!(ad::value_and_gradient!(|x: f64| twice(&|x| square(x), x), 2.0), (16.0, 32.0));
    assert_eq!((ad::gradient_into!(squares, &x => &mut slopes), slopes), (5.0, [2.0, 4.0]));
    assert_eq!(ad::pullback!(square, 3.0).1(2.0), 12.0);
    assert_eq!(ad::pushforward!(square, 3.0).1(2.0), 12.0);
    assert_eq!(ad::jvp!(square, 3.0 => 2.0), (9.0, 12.0));
    assert_eq!(ad::derivative!(|x: f64| ad::derivative!(quartic, x), 2.0), 48.0);
    ad::check_derivatives!(square, 3.0).unwrap();

    let gain = Param::new(3.0);
    assert_eq!(ad::gradient!(|| square(*gain.read()), &ad::params![gain])[&gain], 6.0);
}

fn matrices() {
    assert_eq!(ad::hvp!(quartic, 2.0 => 0.5), 24.0);
    assert_eq!(ad::value_and_hvp!(quartic, 2.0 => 0.5), (16.0, 24.0));
    assert_eq!(ad::value_gradient_and_hvp!(quartic, 2.0 => 0.5), (16.0, 32.0, 24.0));
    assert_eq!(ad::jacobian!(square, 3.0).as_slice(), [6.0]);
    assert_eq!(ad::value_and_jacobian!(square, 3.0).1.as_slice(), [6.0]);
    assert_eq!(ad::hessian!(square, 3.0).as_slice(), [2.0]);
    assert_eq!(ad::value_and_hessian!(square, 3.0).1.as_slice(), [2.0]);
    assert_eq!(ad::sparse_jacobian!(square, 3.0).values(), [6.0]);
    assert_eq!(ad::value_and_sparse_jacobian!(square, 3.0).1.values(), [6.0]);
    assert_eq!(ad::sparse_hessian!(square, 3.0).values(), [2.0]);
    assert_eq!(ad::value_and_sparse_hessian!(square, 3.0).1.values(), [2.0]);
    let (mut jacobian, mut hessian) = (SparseMatrix::default(), SparseMatrix::default());
    ad::sparse_jacobian_into!(square, 3.0 => &mut jacobian);
    ad::sparse_hessian_into!(square, 3.0 => &mut hessian);
    assert_eq!((jacobian[(0, 0)], hessian[(0, 0)]), (6.0, 2.0));
}

fn attributes() {
    let tiers = [ad::explain!(squares), ad::explain!(frozen), ad::explain!(kinetic), ad::explain!(twice)];
    assert_eq!(tiers.map(|each| each.tier()), [Tier::Compiled, Tier::Compiled, Tier::Compiled, Tier::General]);
    assert_eq!((ad::gradient!(frozen, 3.0), ad::derivative!(frozen, 3.0)), (3.0, 3.0));
    assert_eq!((ad::explain!(smooth).tier(), ad::gradient!(smooth, 0.0)), (Tier::Compiled, 0.5));
    assert_eq!(ad::gradient!(kinetic, 3.0), 3.0);
    assert_eq!(ad::gradient!(|s: &Spring| s.doubled(), &Spring { stiffness: 5.0, stretch: 3.0 }).stiffness, 18.0);
    assert_eq!(ad::gradient!(logistic, 0.0), 0.25);
    assert_eq!((ad::gradient!(cube, 2.0), ad::derivative!(cube, 2.0)), (12.0, 12.0));
    assert_eq!(ad::gradient!(eighth_power, 2.0), 1024.0);
    assert_eq!(ad::gradient!(heron, 4.0), 0.25);
    assert_eq!((weighted_ahead(3.0, 1.0, 2.0), weighted_back(3.0, 2.0, 1.0)), ((18.0, 12.0), (18.0, 12.0)));
    assert_eq!(quartic_back(2.0, 1.0), (16.0, 32.0));
}
