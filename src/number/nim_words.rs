//! The field of the nimbers below 2^64.

/// The products of the nimbers below 16.
const SMALL: [[u8; 16]; 16] = {
    let (mut table, mut index) = ([[0; 16]; 16], 0);
    while index < 256 {
        table[index / 16][index % 16] = by_halves(index as u64 / 16, index as u64 % 16, 4, None) as u8;
        index += 1;
    }
    table
};

pub(crate) fn product(a: u64, b: u64) -> u64 {
    by_halves(a, b, width(a | b), Some(&SMALL))
}

/// The bits of the least field that holds the number.
pub(crate) fn width(number: u64) -> u32 {
    (u64::BITS - number.leading_zeros()).next_power_of_two()
}

/// As in [`crate::number::nim::product`], for two numbers of at most `bits` bits.
const fn by_halves(a: u64, b: u64, bits: u32, small: Option<&[[u8; 16]; 16]>) -> u64 {
    match small {
        _ if a < 2 || b < 2 => return a * b,
        Some(table) if bits <= 4 => return table[a as usize][b as usize] as u64,
        _ => {}
    }
    let half = bits / 2;
    let (a_high, a_low, b_high, b_low) = (a >> half, a % (1 << half), b >> half, b % (1 << half));
    let (low, high) = (by_halves(a_low, b_low, half, small), by_halves(a_high, b_high, half, small));
    let crossed = by_halves(a_high ^ a_low, b_high ^ b_low, half, small);
    (crossed ^ low) << half | (low ^ by_halves(high, 1 << (half - 1), half, small))
}

/// Some x of at most `bits` bits with `map(x) == image`, for a map that respects xor.
pub(crate) fn preimage(image: u64, bits: u32, map: impl Fn(u64) -> u64) -> Option<u64> {
    let mut basis: Vec<(u64, u64)> = Vec::new();
    let reduce = |basis: &[(u64, u64)], pair: (u64, u64)| {
        basis.iter().fold(pair, |(y, x), (by, bx)| if y ^ by < y { (y ^ by, x ^ bx) } else { (y, x) })
    };
    for bit in 0..bits {
        basis.push(reduce(&basis, (map(1 << bit), 1 << bit)));
    }
    let (rest, x) = reduce(&basis, (image, 0));
    (rest == 0).then_some(x)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Budget;
    use crate::number::nim;

    #[test]
    fn words_multiply_and_divide_as_numbers_of_any_size_do() {
        let (budget, mut random) = (Budget::untimed(), fastrand::Rng::with_seed(1));
        for _ in 0..200 {
            let [a, b] = [(); 2].map(|()| random.u64(..) >> random.u32(..64) | 1);
            assert_eq!(nim::product(&a.into(), &b.into(), &budget).unwrap().to_u64(), Some(product(a, b)));
            assert_eq!(preimage(product(a, b), 64, |x| product(a, x)), Some(b));
        }
    }
}
