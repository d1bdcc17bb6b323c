//! x
#[derive(Default)] pub struct Diff; pub struct Change; pub struct ChangeKind;
