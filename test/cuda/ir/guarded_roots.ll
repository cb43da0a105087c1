; RUN: spoke-lower -arch=sm_90 -assembly %s | FileCheck %s

; No root is taken of a number that its test rules out.
; CHECK: selp.f32 [[SAFE:%[a-z0-9]+]], {{.*}}0f3F800000
; CHECK: sqrt.rn.f32 {{.*}}, [[SAFE]];
; CHECK: selp.f64 [[WIDE:%[a-z0-9]+]], {{.*}}0d3FF0000000000000
; CHECK: sqrt.rn.f64 {{.*}}, [[WIDE]];
; CHECK: bra
; CHECK: sqrt.rn.f32
define void @kernel(ptr %closure) {
entry:
  %data = load ptr, ptr %closure
  %x = load float, ptr %data
  %is_positive = fcmp ogt float %x, 0.0
  %root = call float @llvm.sqrt.f32(float %x)
  %chosen = select i1 %is_positive, float %root, float 0.0
  %wide = fpext float %chosen to double
  %y = fsub double %wide, 5.0
  %is_large = fcmp ogt double %y, 0.0
  br i1 %is_large, label %large, label %done
large:
  %again = call double @llvm.sqrt.f64(double %y)
  %less = fsub double %wide, %again
  %half = fmul double %less, 0.5
  br label %done
done:
  %result = phi double [ %y, %entry ], [ %half, %large ]
  store double %result, ptr %data
  %z = fptrunc double %result to float
  %is_real = fcmp ogt float %z, 0.0
  br i1 %is_real, label %real, label %end
real:
  %last = call float @llvm.sqrt.f32(float %z)
  %more = fadd float %last, %x
  store float %more, ptr %data
  br label %end
end:
  ret void
}
