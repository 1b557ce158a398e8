//! The laws of a vector space, on random tangents that leave random parts out. Small integers keep them exact.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::{BuildHasher, RandomState};

use cotangent::{Differentiable, TangentVector, gradient};

#[derive(Clone, Debug, PartialEq, Differentiable)]
enum Tree<T> {
    Leaf(T),
    Fork { weight: f32, children: Vec<Tree<T>> },
}

#[derive(Clone, Debug, PartialEq, Differentiable)]
struct Model {
    tree: Tree<f64>,
    queue: VecDeque<(f64, u8)>,
    maybe: Option<Box<[f32; 2]>>,
    hashed: HashMap<u8, Vec<f64>>,
    sorted: BTreeMap<u8, f64>,
}

struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % bound
    }

    fn scalar(&mut self) -> f64 {
        [0.0, -0.0, 1.0, -2.0, 3.0, 0.5][self.below(6) as usize]
    }

    fn several<T, C: FromIterator<T>>(&mut self, mut each: impl FnMut(&mut Self, u8) -> T) -> C {
        (0..self.below(4)).map(|index| each(self, index as u8)).collect()
    }

    fn tree(&mut self, depth: u64) -> Tree<f64> {
        match self.below(depth + 1) {
            0 => Tree::Leaf(self.scalar()),
            _ => Tree::Fork { weight: 1.0, children: self.several(|random, _| random.tree(depth - 1)) },
        }
    }

    fn model(&mut self) -> Model {
        Model {
            tree: self.tree(3),
            queue: self.several(|random, index| (random.scalar(), index)),
            maybe: self.keeps().then(|| Box::new([1.0, 2.0])),
            hashed: self.several(|random, key| (key, random.several(|random, _| random.scalar()))),
            sorted: self.several(|random, key| (key, random.scalar())),
        }
    }

    fn keeps(&mut self) -> bool {
        self.below(4) > 0
    }

    fn omit<T: TangentVector>(&mut self, part: &mut T) {
        if !self.keeps() {
            *part = T::zero();
        }
    }

    fn prune(&mut self, tree: &mut TreeTangent<f64>) {
        self.omit(tree);
        if let TreeTangent::Fork { children, .. } = tree {
            self.omit(children);
            children.iter_mut().for_each(|child| self.prune(child));
        }
    }

    fn tangent(&mut self, model: &Model) -> ModelTangent {
        let mut tangent = ModelTangent::zero().canonical(model).map_scalars(|_| self.scalar());
        self.prune(&mut tangent.tree);
        self.omit(&mut tangent.queue);
        self.omit(&mut tangent.maybe);
        let key = self.below(4) as u8;
        tangent.hashed.remove(&key);
        tangent.sorted.retain(|_, _| self.keeps());
        tangent
    }
}

fn for_all(law: impl Fn(&Model, [&ModelTangent; 3], [f64; 2])) {
    for seed in 0..200 {
        let mut random = Random(seed);
        let model = random.model();
        let tangents = [(); 3].map(|()| random.tangent(&model));
        law(&model, tangents.each_ref(), [random.scalar(), random.scalar()]);
    }
}

#[test]
fn addition_is_a_commutative_group() {
    for_all(|_, [a, b, c], _| {
        assert_eq!(a + b, b + a);
        assert_eq!((a + b) + c, a + (b + c));
        assert_eq!(a + ModelTangent::zero(), *a);
        assert!((a + -a).is_zero());
        assert_eq!(a - b, a + -b);
        assert_eq!(ModelTangent::zero() - a, -a);
        assert_eq!([a, b, c].into_iter().sum::<ModelTangent>(), a + b + c);
    });
}

#[test]
fn scaling_distributes() {
    for_all(|_, [a, b, _], [p, q]| {
        assert_eq!((a + b) * p, a * p + b * p);
        assert_eq!(a * (p + q), p * a + q * a);
        assert_eq!(a * p * q, a * (p * q));
        assert_eq!(a * 1.0_f32, *a);
        assert_eq!(a / 4.0, a * 0.25);
        let mut assigned = a.clone();
        assigned *= p;
        assigned += b;
        assigned -= a;
        assigned /= 2.0;
        assert_eq!(assigned, (a * p + b - a) / 2.0);
    });
}

#[test]
fn the_inner_product_is_symmetric_linear_and_definite() {
    for_all(|_, [a, b, c], [p, _]| {
        assert_eq!(a.inner_product(b), b.inner_product(a));
        assert_eq!((a * p + b).inner_product(c), p * a.inner_product(c) + b.inner_product(c));
        assert_eq!(a.inner_product(a) > 0.0, !a.is_zero());
    });
}

#[test]
fn every_operation_agrees_with_flat_vectors() {
    for_all(|model, [a, b, _], _| {
        let flat = |tangent: &ModelTangent| tangent.canonical(model).to_flat();
        let pairwise = |x: Vec<f64>, y: Vec<f64>, f: fn(f64, f64) -> f64| -> Vec<f64> {
            assert_eq!(x.len(), y.len());
            x.into_iter().zip(y).map(|(x, y)| f(x, y)).collect()
        };
        assert_eq!(flat(&(a - b)), pairwise(flat(a), flat(b), |x, y| x - y));
        assert_eq!(flat(&a.zip_scalars(b, f64::max).unwrap()), pairwise(flat(a), flat(b), f64::max));
        assert_eq!(a.inner_product(b), pairwise(flat(a), flat(b), |x, y| x * y).iter().sum::<f64>());
        assert_eq!(a == b, flat(a) == flat(b));

        let (mut moved, mut copied) = (model.clone(), model.clone());
        moved.move_by(a);
        copied.copy_from_flat(&pairwise(model.to_flat(), flat(a), |x, y| x + y)).unwrap();
        assert_eq!(moved, copied);
    });
}

#[test]
fn equal_tangents_hash_alike() {
    let hasher = RandomState::new();
    for_all(|model, [a, b, _], _| {
        for same in [a.canonical(model), a + b - b, a.map_scalars(|s| if s == 0.0 { -s } else { s })] {
            assert_eq!(same, *a);
            assert_eq!(hasher.hash_one(&same), hasher.hash_one(a));
        }
    });
}

#[test]
fn twins_have_the_same_algebra() {
    for_all(|model, [a, b, _], [p, _]| {
        let (da, db) = gradient!(|a: &ModelTangent, b: &ModelTangent| (a * p - b).inner_product(b), a, b);
        assert_eq!(da, b.zip_scalars(&a.map_scalars(|_| p), |b, p| b * p).unwrap());
        let stored = b.map_scalars(|_| 1.0);
        assert_eq!(db, (a * p - b * 2.0).zip_scalars(&stored, |slope, stored| slope * stored).unwrap());

        let (slope, _) = gradient!(
            |model: &Model, step: &ModelTangent| {
                let mut moved = model.clone();
                moved.move_by(step);
                moved.to_flat().iter().map(|x| x * x / 2.0).sum::<f64>()
            },
            model,
            a
        );
        let mut moved = model.clone();
        moved.move_by(a);
        assert_eq!(slope.to_flat(), moved.to_flat());
    });
}
