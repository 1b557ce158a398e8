use cotangent::differentiable;

use crate::{check, point};

#[differentiable]
mod programs {
    pub fn early_exits(x: &[f64]) -> f64 {
        let mut total = x[0];
        'rows: for i in 0..x.len() {
            let mut j = 0;
            while j < x.len() {
                j += 1;
                if (i + j) % 3 == 0 {
                    continue;
                }
                if j > i + 2 {
                    continue 'rows;
                }
                total = total.sin() + x[i] * x[j - 1];
                if i == 5 {
                    break 'rows;
                }
            }
        }
        loop {
            total *= 1.0 + x[1];
            if total.abs() > 50.0 {
                return total.abs().ln();
            }
        }
    }

    pub fn matching(x: &[f64]) -> f64 {
        let mut y = 1.0;
        for (i, &v) in x.iter().enumerate() {
            y = match i % 4 {
                0 => y * v,
                1 | 2 if v > 0.7 => y + v.exp(),
                _ => y / (1.0 + v),
            };
        }
        y
    }

    fn relax(u: &mut [f64], rate: f64) {
        for i in 1..u.len() - 1 {
            u[i] += rate * (u[i - 1] * u[i + 1] - u[i] * u[i]);
        }
    }

    pub fn in_place(x: &[f64]) -> f64 {
        let mut u = x.to_vec();
        for _ in 0..5 {
            relax(&mut u, 0.1 * x[0]);
        }
        u.iter().map(|v| v * v).sum()
    }

    pub fn swapped_buffers(x: &[f64]) -> f64 {
        let (mut old, mut new) = (x.to_vec(), vec![0.0; x.len()]);
        for _ in 0..4 {
            for i in 0..x.len() {
                new[i] = old.iter().zip(x).map(|(a, b)| a * b).sum::<f64>().sin() * old[i];
            }
            std::mem::swap(&mut old, &mut new);
        }
        old[1] + new[2]
    }

    pub fn chains(x: &[f64]) -> f64 {
        let mut steps: Vec<f64> = x.windows(2).map(|pair| pair[1] / pair[0]).collect();
        for (i, step) in steps.iter_mut().rev().enumerate() {
            *step *= i as f64;
        }
        steps.chunks(3).map(|chunk| chunk.iter().fold(1.0, |product, v| product * (1.0 + v))).sum()
    }

    fn pairwise(x: &[f64]) -> f64 {
        let middle = x.len() / 2;
        if x.len() == 1 { x[0] } else { (pairwise(&x[..middle]) * pairwise(&x[middle..])).tanh() + 1.0 }
    }

    pub fn recursion(x: &[f64]) -> f64 {
        pairwise(x)
    }

    #[derive(Clone, Copy, cotangent::Differentiable)]
    struct Particle {
        position: [f64; 2],
        bounces: u32,
    }

    impl Particle {
        fn push(&mut self, (along, across): (f64, f64)) {
            self.position = [self.position[0] * along, self.position[1] + across * self.position[0]];
            self.bounces += 1;
        }
    }

    pub fn structs(x: &[f64]) -> f64 {
        let mut particles = Vec::new();
        for pair in x.chunks(2) {
            particles.push(Particle { position: [pair[0], pair[pair.len() - 1]], bounces: 0 });
            for particle in &mut particles {
                particle.push((pair[0], x[0]));
            }
        }
        particles.iter().map(|particle| particle.position[1] * particle.bounces as f64).sum()
    }

    pub fn chosen_slices(x: &[f64]) -> f64 {
        let squares: Vec<f64> = x.iter().map(|v| v * v).collect();
        (0..x.len()).map(|i| if x[i] > 0.7 { x } else { &squares[..] }[i] * x[0]).sum()
    }
}

macro_rules! tests {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check!(programs::$name, point(7));
            check!(programs::$name, point(18));
        }
    )*};
}
tests!(early_exits matching in_place swapped_buffers chains recursion structs chosen_slices);

#[test]
#[should_panic = "index out of bounds"]
fn an_index_past_a_slice_panics_though_the_heap_goes_on() {
    #[differentiable(compiled)]
    fn shifted(x: &[f64], _after: &[f64]) -> f64 {
        (0..x.len()).map(|i| x[i + 1]).sum()
    }
    cotangent::gradient!(shifted, &point(9), &point(9));
}
