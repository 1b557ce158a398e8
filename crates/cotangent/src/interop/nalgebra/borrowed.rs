//! The probe for a plain matrix that differentiated code borrows. See Note [Probes].

use nalgebra::allocator::Allocator;
use nalgebra::{DefaultAllocator, Dim, Matrix, OMatrix, RawStorage, Scalar};

use crate::general::Lift;
use crate::interop::operands::Operand;
use crate::scalar::{Mode, Num, Real, constant};

impl<F: Real + Scalar, R: Dim, C: Dim, S: RawStorage<F, R, C>> Lift<&Matrix<F, R, C, S>>
where
    DefaultAllocator: Allocator<R, C>,
{
    pub fn array_operand<M: Mode>(self) -> Operand<OMatrix<Num<F, M>, R, C>> {
        Operand(self.0.map(constant))
    }
}
