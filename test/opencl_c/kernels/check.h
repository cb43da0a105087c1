// Each kernel here compares what the device computes with what the OpenCL C specification says.
// It runs as 4 groups of 24 work-items, unless its name says otherwise, and takes these parameters:
//
//   report[0]  becomes the last line on which a check failed
//   report[1]  counts the work-items that reached DONE
//   memory     4096 bytes that start as zeros
//   zero       0, which the compiler cannot know
#define TEST(name) kernel void name(global int* report, global int* memory, int zero)
#define BEGIN int failed = 0
#define CHECK(...) failed = (__VA_ARGS__) ? failed : __LINE__
#define DONE                      \
  atomic_max(&report[0], failed); \
  atomic_inc(&report[1])

// Values that no optimiser can see through. Integers get the type that is named.
#define F(x) as_float(as_int((float)(x)) + zero)
#define D(x) as_double(as_long((double)(x)) + zero)
#define I(type, x) ((type)((x) + zero))

#define NEAR(value, wanted) CHECK(fabs((value) - (wanted)) <= fabs(wanted) * 4e-6f)
#define ROUGHLY(value, wanted) CHECK(fabs((value) - (wanted)) <= fabs(wanted) * 2e-3f)
#define SAME(value, ...) CHECK(all((value) == (__VA_ARGS__)))
