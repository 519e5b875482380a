"""The exercise declarations, a module a lesson. They hold the answers: try the hints first."""
