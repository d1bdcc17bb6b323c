//! Write an infrastructure provider once and serve Pulumi, Terraform and OpenTofu.
