//! Heat flows along a rod whose cells are split over MPI ranks. The gradient is the same on any number of them.
//!
//! ```text
//! cargo build --release --example distributed --features mpi
//! mpirun --oversubscribe -n 2 target/release/examples/distributed
//! ```

use cotangent::{differentiable, mpi, value_and_gradient};

const CELLS: usize = 12;
const STEPS: usize = 20;

/// One step on this rank's cells. Warm cells conduct better, and both ends of the rod are held at zero.
#[differentiable]
fn step(cells: &[f64], diffusivity: f64) -> Vec<f64> {
    let rank = mpi::rank();
    let (left, right) = (rank.checked_sub(1), Some(rank + 1).filter(|&right| right < mpi::size()));
    let mut padded = vec![mpi::exchange(cells[cells.len() - 1], right, left).unwrap_or(0.0)];
    padded.extend_from_slice(cells);
    padded.push(mpi::exchange(cells[0], left, right).unwrap_or(0.0));
    padded.windows(3).map(|u| u[1] + diffusivity * (1.0 + u[1] * u[1]) * (u[0] - 2.0 * u[1] + u[2])).collect()
}

/// How far the whole rod ends up from a temperature of one half. Every rank returns the same number.
#[differentiable]
fn misfit(start: &[f64], diffusivity: f64) -> f64 {
    let mut cells = start.to_vec();
    for _ in 0..STEPS {
        cells = step(&cells, diffusivity);
    }
    mpi::sum(cells.iter().map(|u| (u - 0.5).powi(2)).sum::<f64>())
}

fn main() {
    mpi::run(|| {
        let (rank, size) = (mpi::rank(), mpi::size());
        assert!(size <= CELLS, "{CELLS} cells cannot be split over {size} ranks");
        let own = rank * CELLS / size..(rank + 1) * CELLS / size;
        let start: Vec<f64> = own.clone().map(|cell| (0.3 * cell as f64).sin()).collect();

        let (value, (by_own_cells, share)) = value_and_gradient!(misfit, &start, 0.1);

        // Every rank has a copy of the diffusivity, and so a share of its derivative.
        let by_diffusivity = mpi::sum(share);
        let mut by_cells = vec![0.0; CELLS];
        by_cells[own].copy_from_slice(&by_own_cells);
        let by_cells = mpi::sum(by_cells);
        if rank == 0 {
            println!("The misfit is {value:.6}. Its gradient by the {CELLS} cells and the diffusivity is:");
            let entries: Vec<_> =
                by_cells.iter().chain([&by_diffusivity]).map(|entry| format!("{entry:.12}")).collect();
            println!("{}", entries.join(" "));
        }
    });
}
