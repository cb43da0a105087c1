add_subdirectory(aot)
add_subdirectory(driver)
add_subdirectory(sycl_ls)
