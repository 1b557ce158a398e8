//! A model as a tree, and its value. Only this part is differentiated.

cotangent::differentiable_items! {
    #[derive(Clone, cotangent::Differentiable)]
    pub enum Formula {
        Number(f64),
        Parameter(usize),
        Column(usize),
        Call(Function, Box<Formula>),
        Binary(Operator, Box<Formula>, Box<Formula>),
    }

    #[derive(Clone, Copy, cotangent::Differentiable)]
    pub enum Function {
        Negate,
        Exp,
        Log,
        Sqrt,
        Sin,
        Cos,
        Tan,
        Arctan,
    }

    #[derive(Clone, Copy, cotangent::Differentiable)]
    pub enum Operator {
        Add,
        Subtract,
        Multiply,
        Divide,
        Power,
    }

    impl Formula {
        pub fn value(&self, parameters: &[f64], row: &[f64]) -> f64 {
            match self {
                Formula::Number(number) => *number,
                Formula::Parameter(index) => parameters[*index],
                Formula::Column(index) => row[*index],
                Formula::Call(function, argument) => {
                    let x = argument.value(parameters, row);
                    match function {
                        Function::Negate => -x,
                        Function::Exp => x.exp(),
                        Function::Log => x.ln(),
                        Function::Sqrt => x.sqrt(),
                        Function::Sin => x.sin(),
                        Function::Cos => x.cos(),
                        Function::Tan => x.tan(),
                        Function::Arctan => x.atan(),
                    }
                }
                Formula::Binary(operator, left, right) => {
                    let (a, b) = (left.value(parameters, row), right.value(parameters, row));
                    match operator {
                        Operator::Add => a + b,
                        Operator::Subtract => a - b,
                        Operator::Multiply => a * b,
                        Operator::Divide => a / b,
                        Operator::Power => a.powf(b),
                    }
                }
            }
        }

        pub fn values(&self, parameters: &[f64], rows: &[Vec<f64>]) -> Vec<f64> {
            rows.iter().map(|row| self.value(parameters, row)).collect()
        }
    }
}
