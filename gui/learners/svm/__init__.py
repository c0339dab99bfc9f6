"""The SVM tab."""
