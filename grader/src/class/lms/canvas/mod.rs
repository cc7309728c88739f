//! Canvas: its download, the export of its gradebook, and the import into that.

pub mod download;
pub mod gradebook;
pub mod import;
