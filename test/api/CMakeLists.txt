spoke_add_unit_test(runtime_test planning_test.cpp migration_test.cpp simulated_gpus.cpp
  LIBRARIES spoke_runtime spoke_kernel_table spoke_backend_cpu)

spoke_add_kernel_test(api_test
  accessor_test.cpp buffer_test.cpp device_test.cpp process_test.cpp queue_test.cpp)

# sycl_ls_test(name selector pattern [options...])
function(sycl_ls_test name selector pattern)
  add_test(NAME sycl_ls_${name}
    COMMAND ${CMAKE_COMMAND} -E env "ONEAPI_DEVICE_SELECTOR=${selector}"
            $<TARGET_FILE:sycl-ls> ${ARGN})
  set_tests_properties(sycl_ls_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

set(cpu_line "\\[native_cpu:cpu\\]\\[native_cpu:0\\] [^\n]+, [^\n]+ \\[[^\n]+\\]\n")
sycl_ls_test(prints_both_labels "" "${cpu_line}")
sycl_ls_test(drops_numbers_under_a_selector "*:cpu" "filtered.*\\[native_cpu:cpu\\] ")
sycl_ls_test(can_ignore_a_selector "hip:*" "${cpu_line}" --ignore-device-selectors)
sycl_ls_test(says_why_there_is_no_device "hip:*" "native_cpu is left out by ONEAPI_DEVICE_SELECTOR")
sycl_ls_test(quotes_a_misspelt_word "cuda:gpus" "'gpus' is not a device")
sycl_ls_test(prints_limits "" "Sub-group sizes :[ 0-9]* 32" --verbose)
sycl_ls_test(refuses_an_unknown_option "" "'--all' is not an option.*Usage" --all)
