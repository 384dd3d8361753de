from app.publish.cli import main

main()
