-- Make unqualified names mean the file's.
USE recsys_file
