"""Figures as data. Each lays itself out on a `Canvas`; the writers only print the shapes."""
