# The programs find their files relative to themselves, so these folders are not configurable.
install(TARGETS spoke_driver sycl-ls DESTINATION bin)
install(TARGETS spoke DESTINATION lib)
install(TARGETS spoke_compiler spoke_front_end_plugin spoke_pass_plugin DESTINATION lib/spoke)
install(DIRECTORY include/ DESTINATION include)
set_target_properties(sycl-ls PROPERTIES INSTALL_RPATH $ORIGIN/../lib)

# The build tree holds the package too, and so serves as a prefix.
include(CMakePackageConfigHelpers)
set(package_dir ${SPOKE_LIB_DIR}/cmake/Spoke)
configure_file(cmake/SpokeConfig.cmake ${package_dir}/SpokeConfig.cmake COPYONLY)
write_basic_package_version_file(${package_dir}/SpokeConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${package_dir} DESTINATION lib/cmake)
