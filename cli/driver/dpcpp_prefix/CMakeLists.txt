# A prefix with DPC++'s names, for build files that insist on them. Its links are relative, so it
# moves with the installation.
set(prefix ${SPOKE_PRIVATE_LIB_DIR}/dpcpp)
file(MAKE_DIRECTORY ${prefix}/bin ${prefix}/lib)

foreach(name clang clang++ dpcpp icpx icx)
  file(CREATE_LINK ../../../../bin/spoke++ ${prefix}/bin/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../../../bin/sycl-ls ${prefix}/bin/sycl-ls SYMBOLIC)
file(CREATE_LINK ../../../include ${prefix}/include SYMBOLIC)
# A program that is linked to libsycl.so asks for the library's own name when it starts.
foreach(name libsycl.so libspoke.so.1)
  file(CREATE_LINK ../../../libspoke.so ${prefix}/lib/${name} SYMBOLIC)
endforeach()
foreach(name clang clang++)
  configure_file(../tools.cfg ${prefix}/bin/${name}.cfg COPYONLY)
endforeach()
foreach(package IntelSYCL IntelDPCPP)
  configure_file(${package}Config.cmake ${prefix}/lib/cmake/${package}/${package}Config.cmake COPYONLY)
endforeach()

install(DIRECTORY ${prefix} DESTINATION lib/spoke)
