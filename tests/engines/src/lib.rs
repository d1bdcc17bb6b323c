//! Drives Terraform, OpenTofu and Pulumi in tests.
