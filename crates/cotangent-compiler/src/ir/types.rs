//! The types of values.

/// How many iterations a vectorised loop runs at once.
pub const LANES: usize = 4;

/// The same for an outer loop. Several registers hide the latency of a chain in the loops inside it.
pub const WIDE_LANES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Float(Width),
    Int(Int),
    Bool,
    /// The position of a cell. Lengths are separate values.
    Pointer(Bank, Root),
    /// So many floats, each of another iteration. Lowering makes none.
    Lanes(Width, u8),
    /// [`WIDE_LANES`] booleans.
    Mask,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    F32,
    F64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Int {
    I8,
    I16,
    I32,
    I64,
    Isize,
    U8,
    U16,
    U32,
    U64,
    Usize,
}

/// A kind of memory cell. A type that mixes kinds is spread over several banks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Bank {
    /// Each of these cells has a shadow, which holds its cotangent.
    Float(Width),
    /// An integer, a boolean or a pointer into the heap.
    Word,
}

/// What a pointer counts from. Lowering gives every pointer [`Root::HEAP`], and `simplify::roots` refines that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Root {
    pub space: Space,
    /// No derivative flows through the pointer.
    pub frozen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Heap,
    Tape,
    /// Wherever the [borrowed](super::Access::Borrowed) parameter at this position points.
    Parameter(u16),
}

impl Type {
    pub const F32: Self = Self::Float(Width::F32);
    pub const F64: Self = Self::Float(Width::F64);
    pub const USIZE: Self = Self::Int(Int::Usize);

    pub fn pointer(bank: Bank) -> Self {
        Self::Pointer(bank, Root::HEAP)
    }

    /// Lanes count too.
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_) | Self::Lanes(..))
    }

    /// What holds this type for `count` iterations.
    pub fn in_lanes(self, count: usize) -> Self {
        match self {
            Self::Float(width) => Self::Lanes(width, count as u8),
            Self::Bool => Self::Mask,
            other => other,
        }
    }

    /// The type of one lane.
    pub fn scalar(self) -> Self {
        match self {
            Self::Lanes(width, _) => Self::Float(width),
            Self::Mask => Self::Bool,
            other => other,
        }
    }

    pub fn lanes(self) -> usize {
        match self {
            Self::Lanes(_, count) => count.into(),
            Self::Mask => WIDE_LANES,
            _ => 1,
        }
    }

    /// How many cells a value takes. A mask fits in one word.
    pub fn cells(self) -> usize {
        if self.is_float() { self.lanes() } else { 1 }
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Self::Pointer(..))
    }

    /// The bank that holds values of this type.
    pub fn bank(self) -> Bank {
        match self {
            Self::Float(width) | Self::Lanes(width, _) => Bank::Float(width),
            Self::Int(_) | Self::Bool | Self::Mask | Self::Pointer(..) => Bank::Word,
        }
    }

    pub fn root(self) -> Option<Root> {
        match self {
            Self::Pointer(_, root) => Some(root),
            _ => None,
        }
    }

    /// The same type, whatever its root.
    pub fn unrooted(self) -> Self {
        match self {
            Self::Pointer(bank, _) => Self::pointer(bank),
            other => other,
        }
    }
}

impl Width {
    pub fn name(self) -> &'static str {
        match self {
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }
}

impl Int {
    pub const ALL: [Self; 10] = [
        Self::I8,
        Self::I16,
        Self::I32,
        Self::I64,
        Self::Isize,
        Self::U8,
        Self::U16,
        Self::U32,
        Self::U64,
        Self::Usize,
    ];

    pub fn name(self) -> &'static str {
        ["i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"][self as usize]
    }

    pub fn is_signed(self) -> bool {
        self.name().starts_with('i')
    }

    /// Whether the type holds `number` on every target. The macro cannot know the width of the target's pointers.
    pub fn surely_holds(self, number: i128) -> bool {
        let bits = [8, 16, 32, 64, 32][self as usize % 5];
        let range = if self.is_signed() { -(1 << (bits - 1))..1 << (bits - 1) } else { 0..1 << bits };
        range.contains(&number)
    }
}

impl Bank {
    pub const ALL: [Self; 3] = [Self::Float(Width::F64), Self::Float(Width::F32), Self::Word];

    /// Its position in [`Bank::ALL`].
    pub fn index(self) -> usize {
        Self::ALL.iter().position(|&each| each == self).unwrap_or_default()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Float(width) => width.name(),
            Self::Word => "word",
        }
    }
}

impl Root {
    pub const HEAP: Self = Self { space: Space::Heap, frozen: false };
    pub const TAPE: Self = Self { space: Space::Tape, frozen: false };
}
