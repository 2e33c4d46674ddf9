"""Inputs that break a program: shrinking, stress and audit."""
