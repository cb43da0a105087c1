add_subdirectory(driver)
