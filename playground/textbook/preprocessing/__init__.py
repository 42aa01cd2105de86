"""Scaling, binning, imputation and augmentation."""
