"""Fresh Tripos-style machine-learning papers, with exact mark schemes."""
