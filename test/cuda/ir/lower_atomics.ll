; RUN: spoke-lower -arch sm_90 -pass lower_ptx_atomics -assembly %s | FileCheck %s

define ptx_kernel void @kernel(ptr addrspace(1) %global, ptr addrspace(3) %shared) {
  %private = alloca i32
; CHECK: atom.global.add.f32
  atomicrmw fadd ptr addrspace(1) %global, float 1.0 syncscope("device") monotonic
; CHECK: atom.relaxed.sys.global.add.f64
  atomicrmw fadd ptr addrspace(1) %global, double 1.0 monotonic
; CHECK: atom.shared.add.u32
  atomicrmw add ptr addrspace(3) %shared, i32 1 monotonic
; CHECK: atom.acq_rel.gpu.global.min.u64
  atomicrmw umin ptr addrspace(1) %global, i64 1 syncscope("device") acq_rel
; CHECK: atom.acq_rel.sys.global.add.u32
  atomicrmw add ptr addrspace(1) %global, i32 1 syncscope("device") seq_cst
; CHECK: fence.sc.cta
; CHECK: atom.acq_rel.cta.shared.exch.b32
  atomicrmw xchg ptr addrspace(3) %shared, i32 1 syncscope("workgroup") seq_cst
; CHECK: atom.release.gpu.global.cas.b32
  atomicrmw fmax ptr addrspace(1) %global, float 1.0 syncscope("device") release
; CHECK: ld.acquire.cta.global
  load atomic i32, ptr addrspace(1) %global syncscope("workgroup") acquire, align 4
; CHECK-NOT: atom.
; CHECK: fence.acq_rel.cta
  atomicrmw add ptr %private, i32 1 seq_cst
  fence syncscope("workgroup") acq_rel
  ret void
}
