//! Trains a small network to tell two spirals apart. The network is nested structs, and Adam knows only their tangent.
//!
//! Run it with `cargo run --release --example train`.

use cotangent::{Differentiable, TangentVector, differentiable, value_and_gradient};
use indicatif::{ProgressBar, ProgressStyle};
use network::{Dense, Network};

/// A point, and its class as 1 or -1.
type Example = ([f64; 2], f64);

#[differentiable]
mod network {
    use cotangent::Differentiable;

    #[derive(Differentiable)]
    pub struct Dense {
        pub weights: Vec<Vec<f64>>,
        pub biases: Vec<f64>,
    }

    #[derive(Differentiable)]
    pub struct Network {
        pub hidden: Vec<Dense>,
        pub output: Dense,
    }

    impl Dense {
        fn apply(&self, input: &[f64]) -> Vec<f64> {
            let neurons = self.weights.iter().zip(&self.biases);
            neurons.map(|(row, bias)| bias + row.iter().zip(input).map(|(w, x)| w * x).sum::<f64>()).collect()
        }
    }

    impl Network {
        /// The log odds of class 1.
        pub fn score(&self, point: &[f64]) -> f64 {
            let mut signal = point.to_vec();
            for layer in &self.hidden {
                signal = layer.apply(&signal).iter().map(|x| x.tanh()).collect();
            }
            self.output.apply(&signal)[0]
        }
    }

    /// The mean logistic loss.
    pub fn loss(network: &Network, examples: &[([f64; 2], f64)]) -> f64 {
        let mut total = 0.0;
        for (point, class) in examples {
            total += (-class * network.score(point)).exp().ln_1p();
        }
        total / examples.len() as f64
    }
}

/// Adam, for any model whose tangent is `T`. Both moments start as the zero of every shape.
struct Adam<T> {
    rate: f64,
    steps: i32,
    mean: T,
    mean_square: T,
}

impl<T: TangentVector> Adam<T> {
    const MEAN_DECAY: f64 = 0.9;
    const SQUARE_DECAY: f64 = 0.999;

    fn new(rate: f64) -> Self {
        Adam { rate, steps: 0, mean: T::zero(), mean_square: T::zero() }
    }

    fn step(&mut self, model: &mut impl Differentiable<Tangent = T>, gradient: &T) {
        let blend = |old: &T, new: &T, decay: f64| old.scaled(decay).plus(&new.scaled(1.0 - decay));
        self.steps += 1;
        self.mean = blend(&self.mean, gradient, Self::MEAN_DECAY);
        self.mean_square = blend(&self.mean_square, &gradient.map_scalars(|g| g * g), Self::SQUARE_DECAY);

        let unbiased = |moment: &T, decay: f64| moment.scaled(1.0 / (1.0 - decay.powi(self.steps)));
        let direction = unbiased(&self.mean, Self::MEAN_DECAY)
            .zip_scalars(&unbiased(&self.mean_square, Self::SQUARE_DECAY), |mean, square| mean / (square.sqrt() + 1e-8))
            .expect("both moments have the gradient's shape");
        model.move_by(&direction.scaled(-self.rate));
    }
}

/// A xorshift generator, so that every run is the same.
struct Noise(u64);

impl Noise {
    /// Uniform between -1 and 1.
    fn sample(&mut self) -> f64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0 as i64 as f64 / i64::MAX as f64
    }

    fn layer(&mut self, inputs: usize, outputs: usize) -> Dense {
        let scale = (3.0 / inputs as f64).sqrt();
        let weights = (0..outputs).map(|_| (0..inputs).map(|_| scale * self.sample()).collect()).collect();
        Dense { weights, biases: vec![0.0; outputs] }
    }

    fn spirals(&mut self, count: usize) -> Vec<Example> {
        let example = |class: f64| {
            let radius = 1.1 + 0.9 * self.sample();
            let (sine, cosine) = (4.0 * radius).sin_cos();
            ([cosine, sine].map(|axis| class * radius * axis + 0.1 * self.sample()), class)
        };
        [1.0, -1.0].into_iter().cycle().take(count).map(example).collect()
    }
}

fn accuracy(network: &Network, examples: &[Example]) -> f64 {
    let right = examples.iter().filter(|(point, class)| class * network.score(point) > 0.0);
    100.0 * right.count() as f64 / examples.len() as f64
}

fn main() {
    let mut noise = Noise(0x9e37_79b9_7f4a_7c15);
    let (training, held_out) = (noise.spirals(512), noise.spirals(512));
    let mut model = Network { hidden: vec![noise.layer(2, 24), noise.layer(24, 24)], output: noise.layer(24, 1) };
    println!("{} parameters, {:.1}% right before training", model.to_flat().len(), accuracy(&model, &held_out));

    let style = ProgressStyle::with_template("{bar:40} epoch {pos}/{len}, {msg}").expect("the template is valid");
    let (progress, mut adam) = (ProgressBar::new(200).with_style(style), Adam::new(0.005));
    for _ in progress.wrap_iter(0..200) {
        for batch in training.chunks(32) {
            let (loss, gradient) = value_and_gradient!(|model: &Network| network::loss(model, batch), &model);
            adam.step(&mut model, &gradient);
            progress.set_message(format!("loss {loss:.4}"));
        }
    }
    progress.finish();
    println!(
        "loss {:.4}, {:.1}% right on held-out points",
        network::loss(&model, &training),
        accuracy(&model, &held_out)
    );
}
