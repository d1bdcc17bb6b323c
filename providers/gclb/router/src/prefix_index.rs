//! Finds the keys that a text starts with.

/// Sorted keys, each linked to the longest other key that is a prefix of it.
///
/// Every prefix of a text is also a prefix of the greatest key not above that text, so a
/// look-up is one binary search and a walk along those links.
pub(crate) struct PrefixIndex<T> {
    entries: Vec<Entry<T>>,
}

struct Entry<T> {
    key: Vec<u8>,
    values: Vec<T>,
    parent: Option<usize>,
}

impl<T> PrefixIndex<T> {
    pub fn new(mut pairs: Vec<(Vec<u8>, T)>) -> Self {
        pairs.sort_by(|left, right| left.0.cmp(&right.0));
        let mut index = Self { entries: Vec::with_capacity(pairs.len()) };
        for (key, value) in pairs {
            if let Some(last) = index.entries.last_mut().filter(|last| last.key == key) {
                last.values.push(value);
                continue;
            }
            let parent = index.longest_prefix(index.entries.len().checked_sub(1), &key);
            index.entries.push(Entry { key, values: vec![value], parent });
        }
        index
    }

    /// The values whose key starts `text`: longest key first, and in their first order within a key.
    pub fn matches<'i>(&'i self, text: &[u8]) -> impl Iterator<Item = &'i T> + use<'i, T> {
        let above = self.entries.partition_point(|entry| entry.key.as_slice() <= text);
        let longest = self.longest_prefix(above.checked_sub(1), text);
        std::iter::successors(longest, |&at| self.entries[at].parent).flat_map(|at| &self.entries[at].values)
    }

    fn longest_prefix(&self, from: Option<usize>, text: &[u8]) -> Option<usize> {
        std::iter::successors(from, |&at| self.entries[at].parent)
            .find(|&at| text.starts_with(&self.entries[at].key))
    }
}
