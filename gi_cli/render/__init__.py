"""Text tables, trees, pictures and pages. Whatever users wrote stays literal text in each."""
