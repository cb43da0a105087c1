kernel void traps(global int* report, global int* memory, int zero) {
  if (zero != 0 && get_global_id(0) == 50) __builtin_trap();
}
