# Add to .gitlab-ci.yml. The job's image or runner needs your toolchain, and syclcheck on PATH.
build:
  stage: build
  script:
    - syclcheck explain -- cmake -S . -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    - syclcheck -p build --format junit >syclcheck.xml || [ $? = 1 ]
    - syclcheck -p build
    - syclcheck explain -- cmake --build build
  artifacts:
    when: always
    reports:
      junit: syclcheck.xml
