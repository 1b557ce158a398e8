//! `Params` as a set, and `Grads` as a map.

use cotangent::{Grads, Param, Params, gradient, params};

#[test]
fn params_keep_their_order() {
    let (a, b, c) = (Param::new(1.0), Param::new(vec![2.0, 3.0]), Param::new(1.0));
    let mut set = params![b, a, c, b];
    assert!(set != params![a, b, c] && set.same_set(&params![a, b, c]) && !set.same_set(&params![a, b]));
    assert_eq!(set.to_string(), "Params [[2.0, 3.0], [1.0], [1.0]]");
    assert_eq!(set.intersection(&params![c, b]), params![b, c]);
    assert!(set.remove(&b) && !set.remove(&b) && set.remove(&c) && set.insert(&b));
    assert!(set[0] == a && set[1] == b && set[0] != c);
    assert_eq!(set.clone().into_iter().rev().collect::<Params>(), params![b, a]);
    assert_eq!(params![], Params::new());
}

#[test]
fn a_wrong_length_or_shape_changes_nothing() {
    let (a, b) = (Param::new(1.0), Param::new(vec![2.0, 3.0]));
    let set = params![a, b];
    let mut grads = gradient!(|| *a.read() * b.read()[1], &set);
    for message in [set.copy_from_flat(&[0.0; 4]), grads.copy_from_flat(&[0.0; 4])].map(|e| e.unwrap_err().to_string())
    {
        assert!(message.contains('3') && message.contains('4'), "{message}");
    }
    assert_eq!(grads.to_flat(), [3.0, 0.0, 1.0]);
    grads[&b] = vec![1.0; 5];
    let message = set.try_move_by(&grads).unwrap_err().to_string();
    assert!(["params[1]", "2", "5"].iter().all(|part| message.contains(part)), "{message}");
    assert!(grads.zip_scalars(&grads, f64::max).is_err());
    assert_eq!(set.to_flat(), [1.0, 2.0, 3.0]);
}

#[test]
fn grads_read_like_a_map() {
    let (a, b) = (Param::new(2.0), Param::new(vec![3.0]));
    let mut grads = gradient!(|| *a.read() * b.read()[0], &params![a, b]);
    assert_eq!(grads.to_string(), "Grads {Param([2.0]): 3.0, Param([3.0]): [2.0]}");
    assert_eq!(grads.keys().collect::<Params>(), params![a, b]);
    assert_eq!(grads.keys().map(|param| grads[param].to_flat()).collect::<Vec<_>>(), [[3.0], [2.0]]);
    let copy = grads.clone();
    grads[&b] = vec![];
    assert_eq!((grads.map_scalars(|g| g + 1.0).to_flat(), copy.to_flat()), (vec![4.0, 1.0], vec![3.0, 2.0]));
    assert!(grads != copy && grads.remove(&a) && grads[&b].is_empty());
}

#[test]
fn grads_combine_by_identity_not_by_position() {
    let (a, b) = (Param::new(1.0), Param::new(2.0));
    let forwards = gradient!(|| *a.read() * *b.read(), &params![a, b]);
    let backwards = gradient!(|| *a.read() * *b.read(), &params![b, a]);
    assert_eq!(forwards, backwards);
    let mut sum = &forwards + &backwards * 2.0;
    sum += -&backwards / 2.0;
    assert_eq!((sum - &forwards).to_flat(), [3.0, 1.5]);
    assert_eq!(forwards.zip_many(&[&backwards, &forwards], |g| g[0] + g[1] * g[2]).unwrap().to_flat(), [6.0, 2.0]);

    let mut merged = Grads::new();
    merged.insert(&b, 9.0).unwrap();
    assert!(merged.zip_scalars(&forwards, f64::max).is_err());
    params![a, b].move_by(&merged);
    merged.merge(&forwards);
    assert_eq!((merged.to_flat(), *a.read(), *b.read()), (vec![1.0, 2.0], 1.0, 11.0));
}

#[test]
#[should_panic(expected = "0 in common")]
fn a_sum_needs_the_same_parameters() {
    let (a, b) = (Param::new(1.0), Param::new(2.0));
    let _ = gradient!(|| *a.read(), &params![a]) + gradient!(|| *b.read(), &params![b]);
}
