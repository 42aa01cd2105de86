"""Decision trees and rules."""
