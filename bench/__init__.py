"""Measures OpenCL platforms side by side, through the ICD loader."""
