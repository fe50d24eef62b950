"""The built steps against their rivals: the same in C, and the viper back end."""
