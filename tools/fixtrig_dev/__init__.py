"""What only maintainers run. It does not ship."""
