//! States in flat memory. Each is the words of its key, then the limbs of its number from the lowest.
//!
//! All numbers in one place have as many limbs as its largest needs, so none takes an allocation.

use num_bigint::BigUint;

/// Set in the first word of every key, which tells it from an empty place.
pub const PRESENT: u64 = 1 << 63;

/// Tables are read in the order of their hashes, so each level needs a hash of its own.
#[inline(always)]
pub fn hash<const K: usize>(key: [u64; K], seed: usize) -> u64 {
    key.iter().fold((seed as u64).wrapping_mul(0x2545_f491_4f6c_dd1d), |hash, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}

pub fn to_big(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

/// A list that is used up from its end. A state's number can still be read after that.
#[derive(Clone)]
pub struct States {
    data: Vec<u64>,
    words: usize,
    stride: usize,
    len: usize,
}

impl States {
    /// The one way to have done nothing.
    pub fn first(words: usize) -> Self {
        let mut data = vec![0; words + 1];
        (data[0], data[words]) = (PRESENT, 1);
        Self { data, words, stride: words + 1, len: 1 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn limbs(&self) -> usize {
        self.stride - self.words
    }

    pub fn bytes(&self) -> usize {
        8 * self.data.capacity()
    }

    #[inline(always)]
    pub fn pop<const K: usize>(&mut self) -> Option<(usize, [u64; K])> {
        self.len = self.len.checked_sub(1)?;
        Some((self.len, *self.data[self.len * self.stride..].first_chunk()?))
    }

    #[inline(always)]
    pub fn number(&self, place: usize) -> &[u64] {
        &self.data[place * self.stride + self.words..(place + 1) * self.stride]
    }

    pub fn drain_total(&mut self) -> BigUint {
        (0..std::mem::take(&mut self.len)).map(|place| to_big(self.number(place))).sum()
    }

    /// From a sample, and without the limbs past the first.
    pub fn rough_total(&self) -> f64 {
        let gap = self.len / 256 + 1;
        let value = |place| if self.limbs() > 1 { u64::MAX } else { self.number(place)[0] } as f64;
        (0..self.len).step_by(gap).map(value).sum::<f64>() * gap as f64
    }
}

/// A hash table with linear probing.
#[derive(Default)]
pub struct Table {
    data: Vec<u64>,
    limbs: usize,
    places: usize,
    /// The states that it takes before it grows.
    room: usize,
}

impl Table {
    pub fn bytes(&self) -> usize {
        8 * self.data.len()
    }

    #[inline(always)]
    fn home<const K: usize>(&self, key: [u64; K], ring: usize) -> usize {
        ((u128::from(hash(key, ring + 1)) * self.places as u128) >> 64) as usize
    }

    #[inline(always)]
    pub fn peek<const K: usize>(&self, key: [u64; K], ring: usize) -> u64 {
        self.data.get(self.home(key, ring) * (K + self.limbs)).copied().unwrap_or(0)
    }

    /// Adds `number` to the state with this key, and any growth to `bytes`.
    #[inline(always)]
    pub fn add<const K: usize>(
        &mut self,
        key: [u64; K],
        ring: usize,
        number: &[u64],
        bytes: &mut usize,
    ) {
        if self.room == 0 || self.limbs < number.len() {
            self.rebuild::<K>(ring, number.len(), bytes);
        }
        let start = self.find(key, ring);
        let mut carry = false;
        if let ([limb], [more]) = (&mut self.data[start..start + self.limbs], number) {
            (*limb, carry) = limb.overflowing_add(*more);
        } else {
            for (index, limb) in self.data[start..start + self.limbs].iter_mut().enumerate() {
                let sum = u128::from(*limb)
                    + u128::from(number.get(index).copied().unwrap_or(0))
                    + u128::from(carry);
                (*limb, carry) = (sum as u64, sum >> 64 != 0);
            }
        }
        if carry {
            self.rebuild::<K>(ring, self.limbs + 1, bytes);
            let start = self.find(key, ring);
            self.data[start + self.limbs - 1] = 1;
        }
    }

    /// Where the key's number starts. A new key gets the number 0.
    #[inline(always)]
    fn find<const K: usize>(&mut self, key: [u64; K], ring: usize) -> usize {
        let stride = K + self.limbs;
        let mut start = self.home(key, ring) * stride;
        loop {
            let there: &mut [u64; K] =
                self.data[start..].first_chunk_mut().expect("a place has a key");
            let is_empty = there[0] == 0;
            if is_empty | (*there == key) {
                *there = key;
                self.room -= usize::from(is_empty);
                return start + K;
            }
            start = if start + stride == self.data.len() { 0 } else { start + stride };
        }
    }

    #[inline(never)]
    fn rebuild<const K: usize>(&mut self, ring: usize, limbs: usize, bytes: &mut usize) {
        let (places, limbs) = (
            if self.room == 0 { (3 * self.places).max(8) } else { self.places },
            limbs.max(self.limbs),
        );
        let old = std::mem::replace(
            self,
            Self { data: vec![0; places * (K + limbs)], limbs, places, room: places * 5 / 8 },
        );
        *bytes += self.bytes() - old.bytes();
        for state in old.data.chunks_exact(K + old.limbs).filter(|state| state[0] != 0) {
            let start = self.find(std::array::from_fn::<_, K, _>(|word| state[word]), ring);
            (0..old.limbs).for_each(|limb| self.data[start + limb] = state[K + limb]);
        }
    }

    pub fn into_states(mut self, words: usize) -> States {
        let (stride, mut end) = (words + self.limbs, 0);
        for start in (0..self.data.len()).step_by(stride) {
            let is_present = self.data[start] != 0;
            (0..stride).for_each(|word| self.data[end + word] = self.data[start + word]);
            end += stride * usize::from(is_present);
        }
        self.data.truncate(end);
        self.data.shrink_to_fit();
        States { data: self.data, words, stride, len: end / stride }
    }
}
