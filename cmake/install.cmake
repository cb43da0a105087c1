# The programs find their files relative to themselves, so these folders are not configurable.
install(TARGETS spoke_driver sycl-ls DESTINATION bin)
install(TARGETS spoke DESTINATION lib)
install(TARGETS spoke_compiler spoke_compile_tool spoke_import spoke_front_end_plugin
  spoke_pass_plugin DESTINATION lib/spoke)
install(DIRECTORY include/ DESTINATION include)
# The number changes only when a program linked against an earlier libspoke would break.
set_target_properties(spoke PROPERTIES SOVERSION 1)
set_target_properties(sycl-ls PROPERTIES INSTALL_RPATH $ORIGIN/../lib)

# The build tree holds the package too, and so serves as a prefix.
include(CMakePackageConfigHelpers)
set(package_dir ${SPOKE_LIB_DIR}/cmake/Spoke)
configure_file(cmake/SpokeConfig.cmake ${package_dir}/SpokeConfig.cmake COPYONLY)
write_basic_package_version_file(${package_dir}/SpokeConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${package_dir} DESTINATION lib/cmake)

configure_file(cmake/spoke.pc.in ${SPOKE_LIB_DIR}/pkgconfig/spoke.pc @ONLY)
install(DIRECTORY ${SPOKE_LIB_DIR}/pkgconfig DESTINATION lib)
